// write-file-atomic is not used: it takes a short write for a whole one, and so truncates the file on a full disk.
import { lstatSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { threadId } from 'node:worker_threads';
import { ifPresent } from './files';

/** Gives a file its new text whole or not at all, keeping a link to it and its mode. `flush` waits for the disk. */
export function replaceFile(path: string, text: string, { flush }: { flush: boolean }): void {
  const entry = lstatSync(path, { throwIfNoEntry: false });
  const file = (entry?.isSymbolicLink() && ifPresent(() => realpathSync(path))) || path;
  const mode = entry && statSync(file, { throwIfNoEntry: false })?.mode;
  const partial = `${file}.${process.pid}-${threadId}.partial`;
  try {
    writeFileSync(partial, text, { flush, mode });
    renameSync(partial, file);
  } catch (error) {
    ifPresent(() => rmSync(partial));
    throw error;
  }
}
