import * as z from 'zod';
import { byTime, day } from '../base';
import { maskSecrets, type Project } from '../store';
import { lessonsById } from './identity';
import type { Lesson } from './lesson';

const LOG = 'lessons/decisions.jsonl';

/** What a person said about a lesson. `active` reopens it, and `seen` releases an agent's record, or an item of an answer, to agents. */
const Decision = z.object({
  lessonId: z.string(),
  decision: z.enum(['resolved', 'dismissed', 'active', 'seen']),
  reason: z.string().optional(),
  /** Forge's own line, written when reverted code came back: it asks whether the lesson is resolved. */
  asks: z.boolean().optional(),
  /** The person's reply to that. Like the question, it holds only while the change is in the code. */
  answers: z.boolean().optional(),
  at: z.string(),
});
export type Decision = z.infer<typeof Decision>;

export function recordDecision(
  { store, now }: Project,
  decision: Omit<Decision, 'at'>,
  aliases: readonly string[] = [],
): void {
  const reason = decision.reason && maskSecrets(decision.reason);
  // A clock that was ahead, here or where a log was imported from, must not overrule what is decided now.
  const last =
    byTime(store.readLines(LOG, Decision)).findLast(({ lessonId }) =>
      [decision.lessonId, ...aliases].includes(lessonId),
    )?.at ?? '';
  const at = now().toISOString();
  store.appendLines(LOG, [{ ...decision, reason, at: last > at ? last : at }]);
}

/** A person has read the words that a model gave a lesson, if it has such. */
export function recordReading(project: Project, { answered }: Lesson): void {
  if (answered && !answered.seen) recordDecision(project, { lessonId: answered.itemId, decision: 'seen' });
}

/** The ids of all that a person has read: agents' records, and the items of answers. */
export function seenIds({ store }: Project): Set<string> {
  return new Set(
    store.readLines(LOG, Decision).flatMap(({ lessonId, decision }) => (decision === 'seen' ? lessonId : [])),
  );
}

/** Applies the log by time, so that logs of two stores can be joined. A decision about a lesson that was since merged into another follows it there. */
export function applyDecisions(project: Project, lessons: readonly Lesson[]): Lesson[] {
  const decided = lessons.map((lesson) => ({ ...lesson }));
  const byId = lessonsById(decided);
  const undecided = lessonsById(lessons);
  for (const entry of byTime(project.store.readLines(LOG, Decision))) {
    const [lesson, mined] = [byId.get(entry.lessonId), undecided.get(entry.lessonId)];
    if (lesson && mined) Object.assign(lesson, effectOf(entry, lesson, mined));
  }
  return decided;
}

/** `lesson` is as the earlier lines left it, and `mined` as it is without any. */
function effectOf({ decision, reason, asks, answers, at }: Decision, lesson: Lesson, mined: Lesson): Partial<Lesson> {
  if (decision === 'seen') return { seen: true };
  if ((asks || answers) && !mined.cameBack) return {};
  if (asks) {
    if (lesson.status === 'dismissed') return {};
    // It was sure when the question was asked, and all that mining doubts now is whether the change was redone.
    const sure = { confidence: 'sure', doubt: undefined } as const;
    return { ...sure, status: 'challenged', statusReason: mined.statusReason ?? reason, awaitsDecision: true };
  }
  if (decision === 'resolved' && cameUpAfter(mined, at))
    return { status: 'active', statusReason: 'It happened again after it was marked resolved.' };
  const reply = decision === 'active' ? 'You kept the warning.' : 'You said that it is fine now.';
  const answer = answers && lesson.awaitsDecision ? `${lesson.statusReason} ${reply}` : undefined;
  return { status: decision, statusReason: reason ?? answer, awaitsDecision: undefined };
}

/** Of colleagues' conversations only the day is known. */
function cameUpAfter(
  { source, status, cameBack, occurrences, sightings, team, lastSeen }: Lesson,
  at: string,
): boolean {
  // A rebase gives a commit a new time, so it takes a second commit.
  if (source === 'git') return status === 'active' && !cameBack && occurrences > 1 && lastSeen > at;
  return sightings.some((sighting) => sighting.at > at) || (team !== undefined && day(lastSeen) > day(at));
}

/** Gives the time at which a lesson was last marked resolved, if it ever was. */
export function resolutionsIn({ store }: Project): (lesson: Lesson) => string | undefined {
  const log = byTime(store.readLines(LOG, Decision));
  return ({ id, aliases }) =>
    log.findLast(
      ({ lessonId, decision, asks }) => decision === 'resolved' && !asks && [id, ...aliases].includes(lessonId),
    )?.at;
}
