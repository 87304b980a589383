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
  for (const { lessonId, decision, reason, at } of byTime(project.store.readLines(LOG, Decision))) {
    const lesson = byId.get(lessonId);
    if (!lesson) continue;
    if (decision === 'seen') {
      lesson.seen = true;
    } else if (decision === 'resolved' && cameUpAfter(lesson, at)) {
      Object.assign(lesson, { status: 'active', statusReason: 'It happened again after it was marked resolved.' });
    } else {
      Object.assign(lesson, { status: decision, statusReason: reason });
    }
  }
  return decided;
}

/** Of colleagues' conversations only the day is known. */
function cameUpAfter({ sightings, team, lastSeen }: Lesson, at: string): boolean {
  return sightings.some((sighting) => sighting.at > at) || (team !== undefined && day(lastSeen) > day(at));
}

/** Gives the time at which a lesson was last marked resolved, if it ever was. */
export function resolutionsIn({ store }: Project): (lesson: Lesson) => string | undefined {
  const log = byTime(store.readLines(LOG, Decision));
  return ({ id, aliases }) =>
    log.findLast(({ lessonId, decision }) => decision === 'resolved' && [id, ...aliases].includes(lessonId))?.at;
}
