import { clip, compareText, sum, unique } from '../../../base';
import { MAX_EPISODE_FILES } from '../../git/activity';
import { isoTime, subjectKey } from '../../git/commit';
import type { Held } from '../assignment';
import { extentOf, type Episode } from '../episode';
import type { Landing } from './link';
import { pathsOf } from './unmarked';

/** The episode that merged work is as a whole. Undefined when one of the `episodes` already is all of it. */
export function wholeOf(
  landing: Landing,
  episodes: ReadonlyMap<string, Episode>,
  reverted: boolean,
): Episode | undefined {
  const { id, merge, commits, entries } = landing;
  const parts = entries
    .flatMap((entry) => episodes.get(entry.id) ?? [])
    .sort((left, right) => compareText(left.startedAt, right.startedAt));
  const isWork = (part: Episode): boolean => {
    const { commits: made = 0, calls = 0 } = extentOf(part);
    return made + calls > 0;
  };
  const [first] = parts;
  if (!first || parts.filter(isWork).length < 2) return undefined;
  const endedAt = isoTime(merge.at);
  const undone = commits.filter(({ undo }) => undo === 'reverted').length;
  const total = (amountOf: (part: Episode) => number | undefined): number =>
    sum(parts.map((part) => amountOf(part) ?? 0));
  return {
    id,
    kind: 'merged',
    title: clip(merge.title || `Merged ${merge.branch ?? 'work'}: ${first.commits[0]?.subject ?? first.title}`, 100),
    startedAt: first.startedAt < endedAt ? first.startedAt : endedAt,
    endedAt,
    branch: merge.branch,
    commits: commits.map(({ hash, subject, undo }) => ({ hash, subject, undo })),
    lost:
      reverted || undone === commits.length ? 'all' : undone > 0 || parts.some(({ lost }) => lost) ? 'some' : undefined,
    files: [...pathsOf(...commits)].slice(0, MAX_EPISODE_FILES).sort(),
    friction: total(({ friction }) => friction),
    corrections: total(({ corrections }) => corrections) || undefined,
    significant: true,
    own: true,
    sprintId: parts.at(-1)?.sprintId ?? '',
    extent: {
      until: [endedAt, ...parts.map((part) => extentOf(part).until)].sort().at(-1) ?? endedAt,
      commits: total(({ extent }) => extent?.commits),
      calls: total(({ extent }) => extent?.calls),
      friction: total(({ friction }) => friction),
    },
    parts: parts.map((part) => part.id),
    conversationIds: unique(parts.flatMap(({ conversationId }) => conversationId ?? [])),
    merge: { by: merge.by, hash: merge.hash, base: merge.base, pullRequest: merge.pullRequest },
  };
}

/** Whether a squash carried on a commit that is gone. Its contents may differ, when the default branch had moved on. */
export function isSquashedInto({ merge, commits }: Landing, { subject, files, authoredAt }: Held): boolean {
  if (merge.by !== 'squash' || authoredAt > merge.at) return false;
  const paths = pathsOf(...commits);
  return merge.listed ? merge.listed.includes(subjectKey(subject)) : files.every(([path]) => paths.has(path));
}
