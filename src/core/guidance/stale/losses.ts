import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Evidence } from '../../learn';
import { RUNNERS, type RunnerName } from '../../observe';
import { maskSecrets } from '../../store';
import { askGit, type Worktree } from '../files/worktree';
import type { Surveyed } from '../instructions/survey';
import type { Mention } from './mentions';

/** The commit that took something away, and what took its place when that is certain. */
export interface Loss {
  commit: Evidence;
  successor?: string;
}

export type Placed = Mention & { file: Surveyed };

/** A mention of what the project does not have. Without a commit, it never had. */
export type Stale = Placed & Partial<Loss>;

const FORMAT = '--format=%x01%H %cI %s';
/** Keeps git's command line within what Windows allows. */
const PATHS_A_CALL = 200;
const MAX_RENAMES = 5;

/** Those of the missing paths, files or folders, that the history once had. */
export async function findLostPaths(tree: Worktree, paths: string[]): Promise<Map<string, Loss>> {
  const losses = new Map<string, Loss>();
  for (let from = 0; from < paths.length; from += PATHS_A_CALL) {
    const asked = paths.slice(from, from + PATHS_A_CALL);
    const log = await askGit(tree, ['log', FORMAT, '--diff-filter=D', '--no-renames', '--name-only', '--', ...asked]);
    for (const entry of log.split('\x01').slice(1)) {
      const [head = '', ...removed] = entry.split('\n');
      for (const path of asked.filter((each) => !losses.has(each) && removed.some((file) => isWithin(file, each)))) {
        losses.set(path, { commit: evidenceOf(head) });
      }
    }
  }
  for (const [path, loss] of losses) loss.successor = await successorOf(tree, path, loss.commit.ref);
  return losses;
}

/** The commit that removed a task or a dependency from one of the files that define such. */
export async function findLostTask(
  tree: Worktree,
  kind: RunnerName,
  name: string,
  files: readonly string[],
): Promise<Loss | undefined> {
  const spelled = files[0]?.endsWith('.json') ? `"${name}"` : kind === 'rake' ? name.replace(/.*:/, '') : name;
  const log = ['log', '-1', FORMAT, '--name-only', `-S${spelled}`, '--', ...files.slice(0, PATHS_A_CALL)];
  const [head, ...changed] = (await askGit(tree, log)).slice(1).split('\n').filter(Boolean);
  if (!head) return undefined;
  const commit = evidenceOf(head);
  for (const file of changed) {
    const tasksIn = (text = ''): Record<string, string> => RUNNERS[kind].read(text, file)?.tasks ?? {};
    const [before, now] = [tasksIn(await askGit(tree, ['show', `${commit.ref}^:${file}`])), tasksIn(tree.read(file))];
    if (!Object.hasOwn(before, name)) continue;
    const heirs = Object.keys(now).filter(
      (other) => !Object.hasOwn(before, other) && now[other] && now[other] === before[name],
    );
    return { commit, successor: kind !== 'tool' && heirs.length === 1 ? heirs[0] : undefined };
  }
  return undefined;
}

/** Those of the names that a file other than a page has. A path that the code names is one that it makes or looks for. */
export async function namedInCode(tree: Worktree, names: readonly string[]): Promise<Set<string>> {
  if (names.length === 0) return new Set();
  const grep = ['grep', '--untracked', '-I', '-F', '-w', '-o', '-z', '-f', '-'];
  const rows = (await askGit(tree, grep, `${names.join('\n')}\n`)).split('\n').map((row) => row.split('\0'));
  return new Set(
    rows.flatMap(([file = '', ...found]) => (/\.(?:md[cx]?|txt|rst|jsonl)$|rules$/i.test(file) ? [] : found)),
  );
}

/** Follows a path through one rename after another. */
async function successorOf(tree: Worktree, path: string, commit: string, hops = 1): Promise<string | undefined> {
  const fields = (
    await askGit(tree, ['diff-tree', '-r', '-z', '-M', '--diff-filter=R', '--name-status', '--no-commit-id', commit])
  ).split('\0');
  const heirs = new Set<string>();
  for (let index = 0; index + 2 < fields.length; index += 3) {
    const [from = '', to = ''] = fields.slice(index + 1, index + 3);
    const rest = from.slice(path.length);
    if (isWithin(from, path)) heirs.add(to.endsWith(rest) ? to.slice(0, to.length - rest.length) : posix.dirname(to));
  }
  const [heir] = heirs;
  if (heirs.size !== 1 || !heir || heir === '.') return undefined;
  if (existsSync(join(tree.root, heir))) return heir;
  const since = ['log', '-1', '--format=%H', '--diff-filter=D', '--no-renames', `${commit}..HEAD`, '--', heir];
  const next = hops < MAX_RENAMES ? (await askGit(tree, since)).trim() : '';
  return next ? successorOf(tree, heir, next, hops + 1) : undefined;
}

function evidenceOf(head: string): Evidence {
  const [ref = '', date = '', ...subject] = head.split(' ');
  return { ref, timestamp: new Date(date).toISOString(), excerpt: maskSecrets(subject.join(' ')) };
}

function isWithin(file: string, path: string): boolean {
  return file === path || file.startsWith(`${path}/`);
}
