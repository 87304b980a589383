import { buildId, compareText, shortHash, unique, type Work } from '../../base';
import type { Project } from '../../store';
import { LOG_FORMAT, changeKey, parseLog, type Commit } from './commit';
import type { Layout } from './layout';
import { runGit } from './run';

/** The newest commits, whose files and whole messages are read. Listing files is what makes a long history slow. */
export const DETAILED_COMMITS = 2000;
/** Bounds the memory that the very largest histories need. */
export const MAX_COMMITS = 100_000;

/** Of an older commit only the subject matters, unless its message speaks of undoing or redoing something. */
const WORTH_KEEPING = /\b(?:revert|back(?:s|ed)?[ -]?out|roll(?:s|ed)?[ -]?back|undo|re-?(?:land|appl|introduc|take))/i;

interface Cached {
  tips: string[];
  commits: Commit[];
}

export interface Log {
  /** Oldest first. A change that several branches hold as copies is here once. */
  commits: Commit[];
  /** With the copies. */
  total: number;
}

/** The commits of every local branch and worktree. Git is asked only for those that are not in the cache. */
export async function readLog(project: Project, layout: Layout, { signal }: Work): Promise<Log> {
  const tips = unique(layout.tips.map(({ hash }) => hash));
  const key = cacheKey(layout);
  const cached = project.store.readCache<Cached>('git/log', key) ?? { tips: [], commits: [] };
  let logged = cached.commits;
  if (tips.some((hash) => !cached.tips.includes(hash))) {
    // A tip that was pruned since is ignored. What it held is then listed again, and known by its hash.
    const args = ['log', '-z', `--max-count=${MAX_COMMITS}`, LOG_FORMAT];
    const input = [...tips, ...cached.tips.map((hash) => `^${hash}`), ''].join('\n');
    const output = await runGit(project, [...args, '--ignore-missing', '--stdin'], { signal, input });
    logged = [
      ...parseLog(output, (message, index) => index < DETAILED_COMMITS || WORTH_KEEPING.test(message)),
      ...logged,
    ];
  }
  const commits = reachable(logged, layout).slice(-MAX_COMMITS);
  if (tips.join() !== cached.tips.join()) project.store.writeCache('git/log', key, { tips, commits });
  return { commits: layout.tips.length > 1 ? withoutCopies(commits) : commits, total: commits.length };
}

/**
 * One value for each commit, computed only for those that the cache lacks. The cache keeps what was last asked for,
 * so it does not grow with rewritten history.
 */
export async function perCommit<T>(
  project: Project,
  cache: { name: string; layout: Layout },
  commits: readonly Commit[],
  compute: (missing: Commit[]) => Promise<Map<string, T>>,
): Promise<Map<string, T>> {
  const [name, key] = [`git/${cache.name}`, cacheKey(cache.layout)];
  const known = new Map(project.store.readCache<[string, T][]>(name, key));
  const missing = unique(commits).filter(({ hash }) => !known.has(hash));
  const computed = missing.length > 0 ? await compute(missing) : new Map<string, T>();
  const values = new Map<string, T>();
  for (const { hash } of commits) {
    const value = known.get(hash) ?? computed.get(hash);
    if (value !== undefined) values.set(hash, value);
  }
  if (missing.length > 0) project.store.writeCache(name, key, [...values]);
  return values;
}

/** Deepening a shallow clone gives old commits new parents. */
function cacheKey({ shallow }: Layout): string {
  return shortHash(buildId(), shallow.join());
}

/** Sorts by what the commits themselves say, so the order does not depend on the scans in which they arrived. */
function reachable(logged: readonly Commit[], { tips }: Layout): Commit[] {
  const nodes = new Map(logged.map((commit) => [commit.hash, { commit, time: commit.committedAt, depth: 0 }]));
  const placed: { commit: Commit; time: number; depth: number }[] = [];
  tips.forEach(({ hash }, tip) => {
    const pending = [nodes.get(hash)];
    for (let node = pending.pop(); node; node = pending.pop()) {
      if (node.depth > 0) continue;
      const parents = node.commit.parents.map((parent) => nodes.get(parent));
      const waiting = parents.find((parent) => parent?.depth === 0);
      if (waiting) {
        pending.push(node, waiting);
        continue;
      }
      node.commit.tip = tip;
      node.depth = 1;
      for (const parent of parents) {
        // A wrong clock must not put a commit before its parent.
        node.time = Math.max(node.time, parent?.time ?? 0);
        node.depth = Math.max(node.depth, (parent?.depth ?? 0) + 1);
      }
      placed.push(node);
    }
  });
  placed.sort(
    (left, right) =>
      left.time - right.time || left.depth - right.depth || compareText(left.commit.hash, right.commit.hash),
  );
  placed.forEach(({ commit }, order) => (commit.order = order));
  return placed.map(({ commit }) => commit);
}

function withoutCopies(commits: Commit[]): Commit[] {
  const firstTip = new Map<string, number>();
  for (const commit of commits) {
    const key = changeKey(commit);
    firstTip.set(key, Math.min(commit.tip, firstTip.get(key) ?? Infinity));
  }
  return commits.filter((commit) => commit.tip === 0 || commit.tip === firstTip.get(changeKey(commit)));
}
