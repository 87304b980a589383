// write-file-atomic is not used: it takes a short write for a whole one, and so truncates the file on a full disk.
import { chmodSync, chownSync, lstatSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { discardScratch, renamePath, whenFree, type Patience } from './in-use';
import { ifPresent } from './read';

/** The name under which {@link replaceFile} writes, which stays when it is killed. Its group is the file's own name. */
export const PARTIAL = /^(.+)\.[1-9]\d*-(?:0|[1-9]\d*)\.partial$/;

interface ReplaceOptions {
  /** Wait for the disk. */
  flush: boolean;
  mode?: number;
  /** Where to write first, for a caller that has to find that file again after a kill. */
  partial?: string;
  /** How long to wait for a file that is in use. By default, as long as a hook can. */
  patience?: Patience;
}

/** Gives a file its new content whole or not at all, keeping a link to it, its mode and its owner. */
export function replaceFile(path: string, content: string | Buffer, options: ReplaceOptions): void {
  const entry = whenFree(() => lstatSync(path, { throwIfNoEntry: false }), options.patience);
  const file = (entry?.isSymbolicLink() && ifPresent(() => realpathSync(path))) || path;
  const stats = entry && statSync(file, { throwIfNoEntry: false });
  const {
    flush,
    patience,
    mode = stats?.mode,
    partial = `${file}.${process.pid}-${Math.floor(Math.random() * 1e9)}.partial`,
  } = options;
  try {
    writeFileSync(partial, content, { flush, mode, flag: 'wx' });
    // In a container the editor often runs as root, which must not take the file from its owner.
    if (stats && process.getuid?.() === 0) chownSync(partial, stats.uid, stats.gid);
    // The umask may have taken bits off the mode.
    if (mode !== undefined) chmodSync(partial, mode);
    renamePath(partial, file, patience);
  } catch (error) {
    discardScratch(partial);
    // The person knows the file, and not the name under which it was being written.
    if (error instanceof Error && 'path' in error) error.path = file;
    throw error;
  }
}
