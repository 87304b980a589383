import { ForgeError, rememberFor, type Problem } from '../../base';

/** The project's checkout, as a step may see it. It gives no way to the store. */
export interface Worktree {
  root: string;
  /** Absent outside a repository. `answers` are exit codes that are no failures. */
  git?(args: string[], options?: { input?: string; answers?: number[] }): Promise<string>;
  /** A file's text, for searching. One that cannot be read is reported. */
  read(path: string): string | undefined;
  /** Runs a read, and reports its failure instead of throwing. */
  tolerate<T>(read: () => T): T | undefined;
  /** Tells the user of something that had to be skipped. */
  report(problem: Problem): void;
}

/** The output of a git command, or nothing where there is no git or no commit to ask about. */
export async function askGit(tree: Worktree, args: string[], input?: string): Promise<string> {
  try {
    return (await tree.git?.(args, { input })) ?? '';
  } catch (error) {
    if (error instanceof ForgeError) return '';
    throw error;
  }
}

export const trackedFiles = rememberFor(async (tree: Worktree) =>
  (await askGit(tree, ['ls-files', '-z'])).split('\0').filter(Boolean),
);

/** Those of the paths that git ignores. Throws when git fails. */
export async function ignoredAmong(tree: Worktree, paths: readonly string[]): Promise<string[]> {
  const input = paths.map((path) => `${path}\0`).join('');
  const output = await tree.git?.(['check-ignore', '-z', '--stdin'], { input, answers: [1] });
  return output?.split('\0').filter(Boolean) ?? [];
}
