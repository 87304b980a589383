import { unique, type Work } from '../../base';
import { perCommit, readPatches, type Changes, type Commit, type Layout } from '../../observe';
import type { Project } from '../../store';
import { isBookkeeping } from './kinds';
import { lineHash } from './readded';

/** The recognisable lines that a commit changed in one file, as hashes. A line that only moved is in neither list. */
export interface FileLines {
  path: string;
  added: number[];
  removed: number[];
}

/** By commit hash. */
export type Lines = ReadonlyMap<string, FileLines[]>;

/** What the miners of the history work on. */
export interface History {
  layout: Layout;
  /** Oldest first. */
  commits: Commit[];
  changes: Changes;
  lines: Lines;
}

export const DAY_SECONDS = 24 * 3600;

/** A larger commit is a sweep or an import, whose patch is costly to read and says little. */
const MAX_FILES = 30;

export async function readLines(
  project: Project,
  { layout, changes }: Pick<History, 'layout' | 'changes'>,
  commits: Commit[],
  work: Work,
): Promise<Lines> {
  if (layout.missing !== 'nothing') return new Map();
  const small = commits.filter(({ hash }) => (changes.get(hash)?.length ?? Infinity) <= MAX_FILES);
  return perCommit(project, { name: 'lines', layout }, small, async (missing) => {
    const lines = new Map<string, FileLines[]>();
    for (const [hash, files] of await readPatches(project, missing, work)) {
      const kept = files
        .filter(({ path }) => !isBookkeeping(path))
        .map(({ path, added, removed }) => {
          const [plus, minus] = [hashesOf(added), hashesOf(removed)];
          return {
            path,
            added: [...plus].filter((line) => !minus.has(line)),
            removed: [...minus].filter((line) => !plus.has(line)),
          };
        });
      lines.set(hash, kept);
    }
    return lines;
  });
}

/** A rebase gives months of work one commit date, so the authors' dates count too. */
export function secondsBetween(earlier: Commit, later: Commit): number {
  return Math.max(later.committedAt - earlier.committedAt, later.authoredAt - earlier.authoredAt);
}

export function hashesOf(lines: readonly string[]): Set<number> {
  const hashes = new Set<number>();
  for (const line of lines) {
    const hash = lineHash(line);
    if (hash !== undefined) hashes.add(hash);
  }
  return hashes;
}

/** The files of the commits, apart from bookkeeping. */
export function pathsOf({ changes }: Pick<History, 'changes'>, ...commits: Commit[]): string[] {
  return unique(commits.flatMap(({ hash }) => changes.get(hash) ?? []).map(({ path }) => path)).filter(
    (path) => !isBookkeeping(path),
  );
}
