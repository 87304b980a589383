// Merges that leave no sign in git, and are known only by what became of the user's own work.
import { groupBy, indexBy, jaccard, sharedCount, unique } from '../../../base';
import type { Activity, RecentCommit } from '../../git/activity';
import { isTopicBranch, type Merge } from '../../git/merges';
import { versionKey } from '../rewrites';
import { leadsUpTo, type Step, type Trail } from './trail';

/** A forge commits all of a rebased pull request within this time. */
const BATCH_SECONDS = 60;
/** With nothing but paths to go by, nearly all must agree, and there must be more when somebody else is the author. */
const SAME_FILES = { share: 0.8, own: 2, others: 3 };

/** A commit of the default branch that holds a branch's work. */
export interface Squash {
  commit: RecentCommit;
  branch: string;
  steps: Step[];
}

/** The `candidates` that are mostly the very contents which a branch's commits had, and hold most of their files. */
export function squashesByContent(
  trails: readonly Trail[],
  candidates: readonly RecentCommit[],
  { defaultBranch }: Activity,
): Squash[] {
  const aside = trails.flatMap((trail) =>
    trail.steps.flatMap((step) => {
      const { commit, branch } = step;
      const isAside =
        commit && (commit.gone || commit.branch !== defaultBranch) && isTopicBranch(branch, defaultBranch);
      return isAside ? { trail, step, commit } : [];
    }),
  );
  const versions = indexBy(aside, ({ commit }) => commit.files.filter(([, blob]) => blob).map(versionKey));
  if (versions.size === 0) return [];
  return candidates.flatMap((commit) => {
    const present = commit.files.filter(([, blob]) => blob);
    const sources = present.flatMap((file) =>
      (versions.get(versionKey(file)) ?? [])
        .filter(({ step }) => step.at <= commit.committedAt)
        .map((source) => ({ ...source, path: file[0] })),
    );
    return [...groupBy(sources, ({ step }) => step.branch)].flatMap(([branch, own]): Squash[] => {
      const theirs = new Set(own.map(({ trail }) => trail));
      const before = aside.filter(
        ({ trail, step }) => theirs.has(trail) && step.branch === branch && step.at <= commit.committedAt,
      );
      const changed = new Set(before.flatMap((each) => [...pathsOf(each.commit)]));
      const isSame = unique(own.map(({ path }) => path)).length * 2 > present.length;
      const isWhole = sharedCount(changed, pathsOf(commit)) * 2 > changed.size;
      return isSame && isWhole ? [{ commit, branch, steps: own.map(({ step }) => step) }] : [];
    });
  });
}

/** For branches that were deleted before Forge saw them: the first of the `candidates` to change just the files that their episodes did. */
export function squashesByFiles(
  trails: readonly Trail[],
  candidates: readonly RecentCommit[],
  activity: Activity,
): Squash[] {
  const standing = new Set(activity.commits.map(({ branch }) => branch));
  const steps = trails.flatMap((trail) => trail.steps.map((step) => ({ trail, step })));
  return [...groupBy(steps, ({ step }) => step.branch)].flatMap(([branch, all]) => {
    if (!isTopicBranch(branch, activity.defaultBranch) || standing.has(branch)) return [];
    const squashes: Squash[] = [];
    let left = all;
    for (const commit of candidates) {
      if (commit.files.length < (commit.own ? SAME_FILES.own : SAME_FILES.others)) continue;
      const before = left.filter(({ step }) => leadsUpTo(step.at, { at: commit.committedAt }));
      if (before.length === 0) continue;
      const files = new Set(unique(before.map(({ trail }) => trail)).flatMap((trail) => [...trail.files]));
      if (jaccard(files, pathsOf(commit)) < SAME_FILES.share) continue;
      squashes.push({ commit, branch, steps: before.map(({ step }) => step) });
      left = left.filter((each) => !before.includes(each));
    }
    return squashes;
  });
}

/**
 * Commits that were made on a branch and now stand one after another in `line`, the default branch's own commits:
 * a rebase merge, or a fast-forward that came with a pull.
 */
export function rebasedBranches(
  trails: readonly Trail[],
  line: readonly RecentCommit[],
  { commits, defaultBranch }: Activity,
): Merge[] {
  const madeOn = new Map(
    trails.flatMap(({ steps }) => steps.flatMap(({ commit, branch }) => (commit ? [[commit.hash, branch]] : []))),
  );
  const places = new Map(commits.filter(({ branch }) => branch === defaultBranch).map(({ hash }, at) => [hash, at]));
  const follows = (last: RecentCommit, next: RecentCommit): boolean =>
    last.applied
      ? next.committedAt - last.committedAt <= BATCH_SECONDS ||
        (next.authoredAt < last.committedAt && places.get(next.hash) === (places.get(last.hash) ?? 0) + 1)
      : places.get(next.hash) === (places.get(last.hash) ?? 0) + 1;
  return [...groupBy(line, ({ hash }) => madeOn.get(hash))].flatMap(([branch, landed]) => {
    if (!isTopicBranch(branch, defaultBranch)) return [];
    const runs: { first: RecentCommit; last: RecentCommit; hashes: string[] }[] = [];
    for (const commit of landed) {
      const run = runs.at(-1);
      if (run && follows(run.last, commit)) Object.assign(run, { last: commit, hashes: [...run.hashes, commit.hash] });
      else runs.push({ first: commit, last: commit, hashes: [commit.hash] });
    }
    // A branch that still has commits from before was only picked from.
    const unmerged = commits.filter((commit) => commit.branch === branch);
    return runs
      .filter(({ last }) => unmerged.every(({ authoredAt }) => authoredAt > last.committedAt))
      .map(({ first, last, hashes }): Merge => {
        return { by: 'rebase', at: last.committedAt, hash: last.hash, base: `${first.hash}^`, commits: hashes, branch };
      });
  });
}

export function pathsOf(...commits: RecentCommit[]): Set<string> {
  return new Set(commits.flatMap(({ files }) => files.map(([path]) => path)));
}
