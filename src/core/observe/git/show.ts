import { ForgeError, compareText, count, hasCode } from '../../base';
import { maskSecrets, type Project } from '../../store';
import { DIFF_TREE } from './changes';
import { runGit } from './run';

export interface ShippedFile {
  path: string;
  insertions: number;
  deletions: number;
}

const FULL_HASH = /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/;
const MAX_SHOWN_CHARACTERS = 400_000;

/** Git then calls a larger file binary instead of comparing it. */
export const SKIP_LARGE_FILES = ['core.bigFileThreshold=1m'];

/** A commit's message and patch with secrets masked, cut off when it is very long. */
export async function showCommit(project: Project, hash: string): Promise<string> {
  if (!/^[0-9a-f]{4,64}$/.test(hash)) throw new ForgeError('wrong_call', `"${hash}" is not a commit hash.`);
  if (!(await hasCommit(project, hash))) {
    throw new ForgeError(
      'not_found',
      `Commit ${hash.slice(0, 10)} is not in this clone. The history was rewritten, or the clone is shallow.`,
    );
  }
  const show = (...options: string[]): Promise<string> =>
    runGit(project, ['show', '--format=medium', '--date=iso', ...options, hash, '--'], {
      config: SKIP_LARGE_FILES,
    });
  const shown = await show('--stat', '--patch', '-m', '--first-parent').catch(async (error: unknown) => {
    if (!hasCode(error, 'git_failed')) throw error;
    return `${await show('--no-patch')}\nThe patch cannot be shown: this clone lacks the files' contents.\n`;
  });
  if (shown.length <= MAX_SHOWN_CHARACTERS) return maskSecrets(shown);
  const end = shown.lastIndexOf('\n', MAX_SHOWN_CHARACTERS);
  const rest = count(shown.slice(end + 1).split('\n').length, 'more line');
  return `${maskSecrets(shown.slice(0, end))}\n\n… ${rest}. Run \`git show ${hash}\` to see them.\n`;
}

/** What the commits changed in all, largest first. Commits that git cannot read, or no longer has, add nothing. */
export async function shippedBy(project: Project, hashes: readonly string[]): Promise<ShippedFile[]> {
  const wanted = hashes.filter((hash) => FULL_HASH.test(hash));
  if (wanted.length === 0 || !project.repository) return [];
  return filesIn(async () => {
    const input = await runGit(project, ['rev-list', '--no-walk', '--ignore-missing', '--stdin'], {
      input: `${wanted.join('\n')}\n`,
    });
    return input.trim() && runGit(project, [...DIFF_TREE, '--numstat', '-z'], { input: `${input.trim()}\n` });
  });
}

/** What a merge changed on the default branch, largest first. Nothing when this clone lacks either side. */
export async function shippedBetween(project: Project, base: string, hash: string): Promise<ShippedFile[]> {
  if (!FULL_HASH.test(base.replace(/\^$/, '')) || !FULL_HASH.test(hash) || !project.repository) return [];
  return filesIn(() => runGit(project, ['diff-tree', '-r', '--no-renames', '--numstat', '-z', base, hash, '--']));
}

async function filesIn(numstat: () => Promise<string>): Promise<ShippedFile[]> {
  const output = await numstat().catch((error: unknown) => {
    if (error instanceof ForgeError) return '';
    throw error;
  });
  const files = new Map<string, ShippedFile>();
  for (const field of output.split('\0')) {
    const [, insertions, deletions, path] = /^(\d+|-)\t(\d+|-)\t(.+)$/s.exec(field) ?? [];
    if (!path) continue;
    const file = files.get(path) ?? { path, insertions: 0, deletions: 0 };
    file.insertions += Number(insertions) || 0;
    file.deletions += Number(deletions) || 0;
    files.set(path, file);
  }
  const size = (file: ShippedFile): number => file.insertions + file.deletions;
  return [...files.values()].sort((left, right) => size(right) - size(left) || compareText(left.path, right.path));
}

async function hasCommit(project: Project, hash: string): Promise<boolean> {
  if (!project.repository) return false;
  const found = await runGit(project, ['rev-parse', '--verify', '--quiet', `${hash}^{commit}`], { answers: [1, 128] });
  return found.trim() !== '';
}
