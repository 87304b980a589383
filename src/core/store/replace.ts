// write-file-atomic is not used: it takes a short write for a whole one, and so truncates the file on a full disk.
import { chmodSync, chownSync, lstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { threadId } from 'node:worker_threads';
import { ifPresent } from './files';

/** Gives a file its new text whole or not at all, keeping a link to it, its mode and its owner. `flush` waits for the disk. */
export function replaceFile(path: string, text: string, { flush }: { flush: boolean }): void {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  const file = (entry?.isSymbolicLink() && ifPresent(() => realpathSync(path))) || path;
  const stats = entry && statSync(file, { throwIfNoEntry: false });
  const partial = `${file}.${process.pid}-${threadId}.partial`;
  try {
    writeFileSync(partial, text, { flush, mode: stats?.mode });
    if (stats && process.getuid?.() === 0) chownSync(partial, stats.uid, stats.gid);
    // The umask may have taken bits off the mode.
    if (stats) chmodSync(partial, stats.mode);
    renameSync(partial, file);
  } catch (error) {
    ifPresent(() => rmSync(partial));
    throw error;
  }
}
