import type { Work } from '../../base';
import type { Project } from '../../store';
import type { Commit } from './commit';
import type { Layout } from './layout';
import { perCommit } from './log';
import { runGit } from './run';

/** One file of a commit. `before` and `after` are abbreviated blob ids, empty where the file does not exist. */
export interface Change {
  path: string;
  before: string;
  after: string;
}

/** By commit hash. A merge has none of its own. */
export type Changes = ReadonlyMap<string, Change[]>;

/** Plumbing, because the user's settings change what `git log` prints. It takes hashes on standard input. */
export const DIFF_TREE = ['diff-tree', '--stdin', '-r', '--root', '--always', '--no-renames'];

const BLOB_DIGITS = 14;

/** The files that each commit changed. */
export async function readChanges(
  project: Project,
  layout: Layout,
  commits: Commit[],
  { signal }: Work,
): Promise<Changes> {
  if (layout.missing === 'trees') return new Map();
  // Where a shallow clone is cut off, a commit seems to add every file.
  const comparable = commits.filter(({ hash }) => !layout.shallow.includes(hash));
  return perCommit(project, { name: 'changes', layout }, comparable, async (missing) =>
    parseChanges(await runGit(project, [...DIFF_TREE, '--raw', '-z'], { signal, input: hashLines(missing) })),
  );
}

export function hashLines(commits: readonly { hash: string }[]): string {
  return commits.map(({ hash }) => `${hash}\n`).join('');
}

/** Parses `diff-tree --stdin --raw -z`. */
export function parseChanges(output: string): Map<string, Change[]> {
  const changes = new Map<string, Change[]>();
  const fields = output.split('\0');
  let current: Change[] = [];
  for (let index = 0; index < fields.length; index += 1) {
    const field = fields[index] ?? '';
    if (field.startsWith(':')) {
      const [, , before = '', after = ''] = field.split(' ');
      current.push({ path: fields[(index += 1)] ?? '', before: blobId(before), after: blobId(after) });
    } else if (field !== '') {
      changes.set(field, (current = []));
    }
  }
  return changes;
}

export function blobId(full: string): string {
  return /^0+$/.test(full) ? '' : full.slice(0, BLOB_DIGITS);
}
