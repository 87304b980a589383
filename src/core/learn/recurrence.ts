import { compareText, day, sum, unique } from '../base';
import type { Found, Lesson } from './lesson';
import { conversationWeight } from './recency';

/** One time that something was said or done. */
export interface Occasion {
  conversation: Found<unknown>['conversation'];
  eventId: string;
  at: string;
}

export type Recurrence = Pick<Lesson, 'occurrences' | 'days' | 'firstSeen' | 'lastSeen' | 'agents' | 'sightings'>;

/** The counts and dates of a lesson that wasted no calls. `occasions` is not empty. */
export function recurrenceOf(occasions: readonly Occasion[]): Recurrence {
  const ordered = occasions.toSorted((left, right) => compareText(left.at, right.at));
  return {
    occurrences: countConversations(ordered),
    days: unique(ordered.map(({ at }) => day(at))).length,
    firstSeen: ordered[0]?.at ?? '',
    lastSeen: ordered.at(-1)?.at ?? '',
    agents: unique(ordered.map(({ conversation }) => conversation.agent)).sort(),
    sightings: ordered.map(({ conversation, eventId, at }) => ({
      conversationId: conversation.id,
      eventId,
      at,
      wastedCalls: 0,
      wastedMs: 0,
    })),
  };
}

export function countConversations(items: readonly Pick<Occasion, 'conversation'>[]): number {
  return new Set(items.map(({ conversation }) => conversation.id)).size;
}

/** Counts conversations, each for less the longer it lies before the newest of the clues. */
export function recencyCounter(clues: readonly Found<unknown>[]): (occasions: readonly Occasion[]) => number {
  const newest = newestOf(clues);
  return (occasions) => {
    const ages = new Map(occasions.map(({ conversation, at }) => [conversation.id, newest - Date.parse(at) || 0]));
    return sum([...ages.values()].map(conversationWeight));
  };
}

/** The time from which age counts, in milliseconds. */
export function newestOf(clues: readonly Found<unknown>[]): number {
  return clues.reduce((latest, { conversation }) => Math.max(latest, Date.parse(conversation.endedAt) || 0), 0);
}
