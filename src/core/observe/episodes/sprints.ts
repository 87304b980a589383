import { compareText, day } from '../../base';
import type { Project } from '../../store';
import type { Closing } from '../git/activity';
import { isoTime } from '../git/commit';
import type { Episode, Sprint } from './episode';
import { readObservedSprints, saveSprints } from './store';

/** A project that never merges or tags still needs its sprints to end. */
const WEEK_MS = 7 * 24 * 3600 * 1000;

type Member = Pick<Episode, 'id' | 'startedAt'>;

/** Closes the open sprint and gives it. Undefined when no episode has begun since the last closing. */
export function closeSprint(project: Project): Sprint | undefined {
  const sprints = readObservedSprints(project);
  const open = sprints.find((sprint) => !sprint.closedAt);
  if (!open) return undefined;
  const now = project.now().toISOString();
  Object.assign(open, { closedAt: now > open.startedAt ? now : open.startedAt, closedBy: 'command' });
  saveSprints(project, sprints);
  return open;
}

/**
 * Puts each new episode in the sprint in which it began. An episode never changes sprint and a closed sprint never
 * reopens, because batches of proposals refer to them.
 */
export function assignSprints(
  earlier: readonly Sprint[],
  episodes: readonly Member[],
  closings: readonly Closing[],
): Sprint[] {
  const starts = new Map(episodes.map(({ id, startedAt }) => [id, startedAt]));
  const sprints = earlier.map((sprint) => ({
    ...sprint,
    episodeIds: sprint.episodeIds.filter((id) => starts.has(id)),
  }));
  const assigned = new Set(sprints.flatMap((sprint) => sprint.episodeIds));
  const closedBefore = new Set(sprints.filter((sprint) => sprint.closedAt));
  const spent = new Set(sprints.map((sprint) => sprint.closedAt));
  const unspent = closings.map(({ at, by }) => ({ at: isoTime(at), by })).filter(({ at }) => !spent.has(at));
  const latest = [...starts.values()].sort().at(-1) ?? '';

  const closeIfOver = (sprint: Sprint): void => {
    const weekEnd = new Date(Date.parse(sprint.startedAt) + WEEK_MS).toISOString();
    const next = sprints.find((other) => other.startedAt > sprint.startedAt)?.startedAt;
    const end = next && next < weekEnd ? next : weekEnd;
    const closing = unspent.find(({ at }) => at >= sprint.startedAt);
    if (closing && closing.at <= end) Object.assign(sprint, { closedAt: closing.at, closedBy: closing.by });
    else if (next || closing || latest > end) Object.assign(sprint, { closedAt: end, closedBy: 'week' });
  };
  const holds = (sprint: Sprint, time: string): boolean => {
    if (time < sprint.startedAt || !sprint.closedAt) return time >= sprint.startedAt;
    // Git's times are whole seconds. Work first seen after a closing, and dated to its second, came after it.
    return closedBefore.has(sprint) ? time.slice(0, 19) < sprint.closedAt.slice(0, 19) : time <= sprint.closedAt;
  };

  sprints.filter((sprint) => !sprint.closedAt).forEach(closeIfOver);
  for (const { id, startedAt } of episodes.toSorted(byStart)) {
    if (assigned.has(id)) continue;
    const home = sprints.findLast((sprint) => holds(sprint, startedAt));
    if (home) {
      home.episodeIds.push(id);
      continue;
    }
    const sprint = { id: freeId(sprints, startedAt), startedAt, episodeIds: [id] };
    closeIfOver(sprint);
    sprints.push(sprint);
    sprints.sort(byStart);
  }
  for (const { episodeIds } of sprints)
    episodeIds.sort((left, right) => compareText(starts.get(left) ?? '', starts.get(right) ?? ''));
  return sprints.filter((sprint) => sprint.episodeIds.length > 0);
}

function byStart(left: { startedAt: string }, right: { startedAt: string }): number {
  return compareText(left.startedAt, right.startedAt);
}

function freeId(sprints: readonly Sprint[], startedAt: string): string {
  const first = `sprint-${day(startedAt)}`;
  const taken = new Set(sprints.map(({ id }) => id).filter((id) => id.startsWith(first)));
  let id = first;
  for (let copy = 2; taken.has(id); copy += 1) id = `${first}-${copy}`;
  return id;
}
