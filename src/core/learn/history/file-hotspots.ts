import { count, groupBy, shortHash, sum } from '../../base';
import type { Commit } from '../../observe';
import { commitEvidence } from './git-lesson';
import { MAX_HOTSPOTS, MIN_TROUBLES, rankHotspots, type Hotspot } from './hotspots';
import { isFix, isProduct, isRoutine } from './kinds';
import { DAY_SECONDS, pathsOf, type History } from './lines';
import { isManifest } from './manifests';
import type { Locate } from './present';

/** Older trouble says little of a file as it is now. */
const YEAR_SECONDS = 365 * DAY_SECONDS;
/** A quiet project's last year is too short to show a pattern, so at least this many commits are looked at. */
const MIN_COMMITS = 500;
/** A fix that touches more files is a sweep, and says little about any one of them. */
const MAX_FILES = 10;
/** Fixes are everyday work, and a revert is not. */
const REVERT_WEIGHT = 3;
const MAX_EVIDENCE = 8;

/** The files that still exist and were fixed or reverted most, lately. */
export function fileHotspots(history: History, reverts: ReadonlySet<Commit>, locate: Locate): Hotspot[] {
  const { commits } = history;
  const newest = commits.at(-1)?.committedAt ?? 0;
  const touches = commits
    .filter((commit, index) => index >= commits.length - MIN_COMMITS || newest - commit.committedAt <= YEAR_SECONDS)
    .flatMap((commit) => {
      const paths = pathsOf(history, commit).filter((path) => isProduct(path) && !isManifest(path));
      if (paths.length > MAX_FILES || isRoutine(commit)) return [];
      return paths.flatMap((path) => locate(path, commit)?.path ?? []).map((path) => ({ path, commit }));
    });

  const hotspots = [...groupBy(touches, ({ path }) => path)].flatMap(([path, group]): Hotspot[] => {
    const all = [...new Set(group.map(({ commit }) => commit))];
    const troubles = all.filter((commit) => reverts.has(commit) || isFix(commit));
    if (troubles.length < MIN_TROUBLES) return [];
    const reverted = troubles.filter((commit) => reverts.has(commit)).length;
    const fixes = troubles.length - reverted;
    const parts = [fixes > 0 && count(fixes, 'fix', 'fixes'), reverted > 0 && count(reverted, 'revert')].filter(
      Boolean,
    );
    const weightOf = (commit: Commit): number =>
      (reverts.has(commit) ? REVERT_WEIGHT : 1) / (1 + (2 * Math.max(0, newest - commit.committedAt)) / YEAR_SECONDS);
    return [
      {
        id: `hot-${shortHash('file', path)}`,
        path,
        kind: 'file',
        summary: `${parts.join(' and ')} in ${count(all.length, 'recent commit')}`,
        count: troubles.length,
        score: Number(sum(troubles.map(weightOf)).toFixed(2)),
        evidence: troubles
          .slice(-MAX_EVIDENCE)
          .reverse()
          .map((commit) => commitEvidence(reverts.has(commit) ? 'Reverted' : 'Fixed', { ...commit, body: '' })),
      },
    ];
  });
  return rankHotspots(hotspots).slice(0, MAX_HOTSPOTS);
}
