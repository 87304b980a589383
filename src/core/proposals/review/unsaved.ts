import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ForgeError, pathWithin } from '../../base';
import { followLinks } from '../../guidance';
import type { Proposal } from '../proposal';

/** Throws when one of the editor's `unsaved` files is, under whatever name, a file that the proposals touch. */
export function requireSaved(root: string, proposals: readonly Proposal[], unsaved: readonly string[]): void {
  const paths = proposals.flatMap(({ changes }) => changes.map(({ path }) => path));
  const targets = new Map(paths.map((path) => [identityOf(join(root, path)), path]));
  for (const file of unsaved) {
    const target = targets.get(identityOf(file));
    if (target === undefined) continue;
    const name = pathWithin(root, file) ?? file;
    const subject = name === target ? name : `${name}, which is the same file as ${target},`;
    throw new ForgeError('unsaved', `${subject} has unsaved changes in the editor. Save or revert them first.`);
  }
}

/** The same for all the names of one file, hard links included. A file that does not exist yet has only its place. */
function identityOf(file: string): string {
  try {
    const stats = statSync(file, { bigint: true, throwIfNoEntry: false });
    // Some network drives number every file zero.
    return stats?.ino ? `${stats.dev}:${stats.ino}` : followLinks(file);
  } catch {
    // An unrelated file that cannot be reached must not stop an approval.
    return file;
  }
}
