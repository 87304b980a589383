import { unique } from '../../base';
import { readStoredEvents, saidBy, subkindOf, type FrictionEvent } from '../../guidance';
import { frictionsOf, loadClues, type Evidence } from '../../learn';
import type { Project } from '../../store';

interface KnownFriction extends Pick<Evidence, 'ref' | 'timestamp' | 'excerpt'> {
  /** For one that Forge saw in a conversation. */
  episodeId?: string;
  /** For one that another tool recorded. */
  event?: FrictionEvent;
}

/** The frictions that a queue record can cite, by id. Recorded events stand oldest first. */
export type KnownFrictions = ReadonlyMap<string, KnownFriction>;

export async function knownFrictions(project: Project): Promise<KnownFrictions> {
  const known = new Map<string, KnownFriction>();
  for (const clues of await loadClues(project)) {
    for (const { id, ref, timestamp, excerpt } of frictionsOf(clues)) {
      for (const key of [id, ref]) known.set(key, { ref, timestamp, excerpt, episodeId: clues.conversation.id });
    }
  }
  for (const event of readStoredEvents(project).frictions) {
    known.set(event.id, { ref: event.ref, timestamp: event.at, excerpt: saidBy(event) || event.issue, event });
  }
  return known;
}

/**
 * The tasks in which the first cited event's kind of trouble met the same skill, from its own task onwards.
 * Undefined when no cited event names both a skill and a task.
 */
export function recurrenceAmong(cited: readonly string[], known: KnownFrictions): string[] | undefined {
  const origin = cited.map((id) => known.get(id)?.event).find((event) => event?.evidence?.skillId && event.taskId);
  if (!origin?.taskId) return undefined;
  const alike = [...known.values()].flatMap(({ event }) =>
    event && subkindOf(event) === subkindOf(origin) && event.evidence?.skillId === origin.evidence?.skillId
      ? (event.taskId ?? [])
      : [],
  );
  const tasks = unique(alike);
  return tasks.slice(tasks.indexOf(origin.taskId));
}
