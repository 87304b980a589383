import * as z from 'zod';
import type { Commit } from './commit';
import { USUAL_DEFAULTS, type Layout } from './layout';
import type { Move } from './reflog';

/** How a branch's work came into the default branch. */
export const Merge = z.object({
  by: z.enum(['merge', 'squash', 'fast-forward', 'rebase']),
  /** In seconds. */
  at: z.number(),
  /** The default branch afterwards. */
  hash: z.string(),
  /** A revision that names the default branch before. */
  base: z.string(),
  /** The commits that it brought, oldest first and without merges. */
  commits: z.array(z.string()),
  /** The keys of the subjects that a squash lists. */
  listed: z.array(z.string()).optional(),
  title: z.string().optional(),
  branch: z.string().optional(),
  pullRequest: z.number().optional(),
});
export type Merge = z.infer<typeof Merge>;

/** What a forge adds to the title of a pull request that it squashes. */
export const SQUASH_NUMBER = / \((?:pull request )?[#!](\d{1,9})\)$/;
const PULL_MERGE = /^Merge (?:branch '[^']*' of |remote-tracking branch )/;
const MERGED_BRANCH =
  /^Merge (?:(?:remote-tracking )?branch '([^']+)'|pull request #\d+ from [^/\s]+\/(\S+))|^Merged in (\S+)/;
const REQUEST_NUMBER = /^Merge pull request #(\d{1,9})|^Merged PR (\d{1,9}):/;
const GIT_SQUASH = /^Squashed commit of the following:/m;

/** Whether work done on this branch is a piece of its own. A branch that others are merged into never ends. */
export function isTopicBranch(name: string | undefined, defaultBranch: string): name is string {
  return !!name && name !== defaultBranch && !USUAL_DEFAULTS.includes(name);
}

/** The merges that git itself shows among the commits, which are given oldest first. Whose work they are is not asked. */
export function findMerges(commits: readonly Commit[], { tips }: Layout, moves: readonly Move[]): Merge[] {
  const [tip] = tips;
  if (!tip?.branch) return [];
  const places = new Map(commits.map(({ hash }, index) => [hash, index]));
  const brought = (base: string, hash: string): Commit[] => between(commits, places, base, hash);
  const forwards = moves.flatMap(({ kind, at, hash, from: base, branch }): Merge[] => {
    const stands = commits[places.get(hash) ?? -1]?.tip === 0;
    if (kind !== 'fast-forward' || !base || !stands || !isTopicBranch(branch, tip.branch)) return [];
    return [{ by: 'fast-forward', at, hash, base, branch, commits: hashesOf(brought(base, hash)) }];
  });
  const forwarded = new Map(forwards.map(({ hash, base }) => [hash, base]));
  const merges = [...forwards];
  const line = new Set([tip.hash]);
  for (const commit of commits.toReversed()) {
    if (!line.has(commit.hash)) continue;
    const { hash, parents, committedAt: at } = commit;
    const [base, other] = parents;
    const before = forwarded.get(hash) ?? base;
    if (before) line.add(before);
    if (!base || forwarded.has(hash)) continue;
    const said = describe(commit);
    const catchesUp = said.branch !== undefined && !isTopicBranch(said.branch, tip.branch) && !isFromFork(commit);
    if (other && catchesUp) line.add(other);
    else if (other) merges.push({ by: 'merge', at, hash, base, commits: hashesOf(brought(base, other)), ...said });
    else if (isSquash(commit) || commit.listed)
      merges.push({ by: 'squash', at, hash, base, commits: [hash], listed: commit.listed, ...said });
  }
  return merges.filter((merge) => merge.commits.length > 0).sort((left, right) => left.at - right.at);
}

/** When merge commits reached the default branch, leaving out those that only caught up with its remote. */
export function mergeTimes(commits: readonly Commit[], { tips }: Layout): number[] {
  const byHash = new Map(commits.map((commit) => [commit.hash, commit]));
  const times: number[] = [];
  for (let commit = byHash.get(tips[0]?.hash ?? ''); commit; commit = byHash.get(commit.parents[0] ?? '')) {
    if (commit.parents.length > 1 && !PULL_MERGE.test(commit.subject)) times.push(commit.committedAt);
  }
  return times;
}

/** Whether its message says that it is a squash. A list in the body may be any list. */
export function isSquash({ parents, subject, body }: Commit): boolean {
  return (
    parents.length === 1 &&
    (SQUASH_NUMBER.test(subject) || REQUEST_NUMBER.test(subject) || GIT_SQUASH.test(`${subject}\n${body}`))
  );
}

/** A contributor's fork may call its topic branch `main`, but a project's own `develop` is merged the same way. */
function isFromFork({ subject }: Commit): boolean {
  return /^Merge pull request #\d+ from [^/\s]+\/(?:main|master)$/.test(subject);
}

function describe({ subject, body }: Commit): Pick<Merge, 'title' | 'branch' | 'pullRequest'> {
  const first = (match: RegExpExecArray | null): string | undefined => match?.slice(1).find(Boolean);
  const number = first(
    REQUEST_NUMBER.exec(subject) ?? SQUASH_NUMBER.exec(subject) ?? /^See merge request \S*!(\d{1,9})$/m.exec(body),
  );
  const branch = first(MERGED_BRANCH.exec(subject));
  // A forge puts the request's title first in the body of its merge commit.
  const stated = number && branch ? /^(?!See merge request).+/.exec(body)?.[0] : undefined;
  return {
    title: stated ? `${stated} (#${number})` : GIT_SQUASH.test(subject) ? undefined : subject,
    branch: subject.startsWith('Merge remote-tracking') ? branch?.replace(/^[^/]+\//, '') : branch,
    pullRequest: number ? Number(number) : undefined,
  };
}

/** The commits that `hash` holds and `base` does not, oldest first. */
function between(commits: readonly Commit[], places: Map<string, number>, base: string, hash: string): Commit[] {
  const [held, wanted] = [new Set([base]), new Set([hash])];
  const found: Commit[] = [];
  for (let index = Math.max(places.get(base) ?? -1, places.get(hash) ?? -1); wanted.size > 0; index -= 1) {
    const commit = commits[index];
    if (!commit) break;
    const isWanted = wanted.delete(commit.hash);
    if (held.has(commit.hash)) commit.parents.forEach((parent) => held.add(parent));
    else if (isWanted) {
      found.push(commit);
      commit.parents.forEach((parent) => wanted.add(parent));
    }
  }
  return found.reverse();
}

function hashesOf(commits: readonly Commit[]): string[] {
  return commits.flatMap(({ hash, parents }) => (parents.length > 1 ? [] : hash));
}
