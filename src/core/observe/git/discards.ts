import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import type { Work } from '../../base';
import type { Project, Repository } from '../../store';
import { MAX_EPISODE_FILES } from './activity';
import { historyFingerprint, indexFingerprint } from './fingerprint';
import { runGit } from './run';

/** Uncommitted work that was thrown away. */
export const Discard = z.object({
  /** When Forge noticed it. */
  at: z.iso.datetime(),
  what: z.enum(['changes', 'stash']),
  branch: z.string(),
  files: z.array(z.string()),
});
export type Discard = z.infer<typeof Discard>;

/** Git keeps no record of discarding, so it is seen only by comparing with the uncommitted work last seen. */
const Uncommitted = z.object({
  /** By git folder. */
  worktrees: z.record(z.string(), z.object({ index: z.string(), files: z.array(z.string()) })),
  /** Each stash's files, by hash. */
  stashes: z.record(z.string(), z.array(z.string())),
});
type Uncommitted = z.infer<typeof Uncommitted>;

/** What a fresh read of the history found. */
export interface HistoryNews {
  hasStash: boolean;
  /** The files of the commits that came or went. */
  committed: string[];
}

const STATE = 'history/uncommitted.json';
const LOG = 'history/discards.jsonl';

export function readDiscards(project: Project): Discard[] {
  return project.store.readLines(LOG, Discard);
}

/** Logs changes and stashes that vanished without being committed. With no news and an untouched index it runs no git. */
export async function observeDiscards(
  project: Project,
  repository: Repository,
  { fingerprint, news }: { fingerprint: string; news?: HistoryNews },
  work: Work,
): Promise<void> {
  const state = readState(project);
  const index = indexFingerprint(repository);
  if (!news && state.worktrees[repository.gitDir]?.index === index) return;

  const stashes = news ? await readStashes(project, news, state, work) : state.stashes;
  const saved = new Set([
    ...(news?.committed ?? []),
    ...Object.entries(stashes).flatMap(([hash, files]) => (hash in state.stashes ? [] : files)),
  ]);
  for (const worktree of Object.values(state.worktrees))
    worktree.files = worktree.files.filter((path) => !saved.has(path));

  const { branch, files } = await readStatus(project, work);
  if (historyFingerprint(repository) !== fingerprint) {
    // A commit made since the history was read would pass for a discard. The next scan knows of it, and decides.
    project.store.writeText(STATE, JSON.stringify({ ...state, stashes: { ...state.stashes, ...stashes } }));
    return;
  }
  const at = project.now().toISOString();
  const discards: Discard[] = [];
  // A rebase or merge that stopped half way has changes of its own, and may have put the user's aside.
  const settled = !isMidOperation(repository);
  const restored = state.worktrees[repository.gitDir]?.files.filter((path) => !files.includes(path)) ?? [];
  if (settled && restored.length > 0) discards.push({ at, what: 'changes', branch, files: restored });

  const vanished = Object.entries(state.stashes).filter(([hash, paths]) => !(hash in stashes) && paths.length > 0);
  const applied = new Set(vanished.length > 0 ? [...saved, ...(await changedInAnyWorktree(project, work))] : []);
  for (const [, paths] of vanished) {
    if (!paths.some((path) => applied.has(path))) discards.push({ at, what: 'stash', branch, files: paths });
  }

  const worktrees = Object.fromEntries(Object.entries(state.worktrees).filter(([gitDir]) => existsSync(gitDir)));
  worktrees[repository.gitDir] = { index, files: settled ? files : [] };
  project.store.appendLines(
    LOG,
    discards.map((each) => ({ ...each, files: each.files.slice(0, MAX_EPISODE_FILES) })),
  );
  project.store.writeText(STATE, JSON.stringify({ worktrees, stashes }), { rebuildable: true });
}

/** Notes which files are modified now, so that restoring them later can be seen. The caller holds the scan lock. */
export async function noteUncommitted(project: Project, work: Work): Promise<void> {
  const { repository } = project;
  const state = readState(project);
  const worktree = repository && state.worktrees[repository.gitDir];
  if (!worktree || isMidOperation(repository)) return;
  const { files } = await readStatus(project, work);
  // While the index is as it was, a file that is clean again was edited back by hand, which discards nothing.
  const earlier = worktree.index === indexFingerprint(repository) ? [] : worktree.files;
  worktree.files = [...new Set([...earlier, ...files])];
  project.store.writeIfChanged(STATE, JSON.stringify(state));
}

function readState(project: Project): Uncommitted {
  return project.store.tryReadJson(STATE, Uncommitted) ?? { worktrees: {}, stashes: {} };
}

function isMidOperation({ gitDir }: Repository): boolean {
  const markers = ['rebase-merge', 'rebase-apply', 'MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD'];
  return markers.some((name) => existsSync(join(gitDir, name)));
}

/** The tracked files that differ from HEAD. A newly added file is left out, since unstaging it loses nothing. */
async function readStatus(project: Project, { signal }: Work): Promise<{ branch: string; files: string[] }> {
  const args = ['status', '--porcelain=v2', '-z', '--branch', '--no-ahead-behind', '--no-renames'];
  const output = await runGit(project, [...args, '--untracked-files=no', '--ignore-submodules=all'], { signal });
  return {
    branch: /# branch\.head (?!\(detached\))([^\0]+)/.exec(output)?.[1] ?? '',
    files: output
      .split('\0')
      .flatMap((entry) => /^(?:1 [^A][^A] (?:\S+ ){6}|u (?:\S+ ){9})(.+)$/s.exec(entry)?.[1] ?? []),
  };
}

async function changedInAnyWorktree(project: Project, work: Work): Promise<string[]> {
  const list = await runGit(project, ['worktree', 'list', '--porcelain'], { signal: work.signal });
  const linked = [...list.matchAll(/^worktree (.+)$/gm)].map(([, root = '']) => root);
  const files: string[] = [];
  for (const root of new Set([project.root, ...linked])) {
    if (existsSync(join(root, '.git'))) files.push(...(await readStatus({ ...project, root }, work)).files);
  }
  return files;
}

async function readStashes(
  project: Project,
  news: HistoryNews,
  known: Uncommitted,
  { signal }: Work,
): Promise<Uncommitted['stashes']> {
  const list = news.hasStash
    ? await runGit(project, ['rev-list', '--walk-reflogs', 'refs/stash', '--'], { signal })
    : '';
  const stashes: Uncommitted['stashes'] = {};
  for (const hash of list.match(/\w+/g) ?? []) {
    const args = ['diff-tree', '-r', '-z', '--name-only', '--no-renames', '--diff-filter=a', `${hash}^`, hash];
    stashes[hash] = known.stashes[hash] ?? (await runGit(project, args, { signal })).split('\0').filter(Boolean);
  }
  return stashes;
}
