import { distinct, sum } from '../../base';
import type { Lesson } from '../../learn';
import type { Episode } from '../../observe';
import type { CitedText } from './account';
import { mendsIn, readCommits } from './commits';
import { readConversations, type Transcript } from './conversation';
import { REPAIR, millisecondsOf, type Reading } from './reading';

/** Reads merged work across all of its conversations and commits. `messages` are those of the commits that were merged. */
export function readMergedWork(
  whole: Episode,
  parts: readonly Episode[],
  { transcripts, messages }: { transcripts: readonly Transcript[]; messages: CitedText[] },
  lessons: readonly Lesson[],
): Reading {
  const runs = parts.filter(({ kind }) => kind === 'commits');
  const talked = transcripts.length > 0;
  const reading = talked ? readConversations(transcripts, lessons) : readCommits(whole, messages);
  const activeMs = (talked ? reading.cost.activeMs : 0) + sum(runs.map(millisecondsOf));
  const request = whole.merge?.pullRequest ? { text: whole.title, ref: whole.merge.hash } : undefined;
  return {
    ...reading,
    // A branch's first request is often about something else, such as what to do next.
    ...(request && { intent: request, activity: REPAIR.test(request.text) ? 'debugging' : 'build' }),
    discussed: [...reading.discussed, whole.title],
    commits: Math.max(reading.commits, whole.extent?.commits ?? 0),
    repeats: distinct([...reading.repeats, ...mendsIn(runs.flatMap(({ commits }) => commits))], ({ label }) => label),
    completed: true,
    acceptance: whole.lost === 'all' ? 'rejected' : reading.acceptance === 'modified' ? 'modified' : 'accepted',
    cost: { ...reading.cost, activeMs, wallMs: Math.max(millisecondsOf(whole), activeMs) },
  };
}
