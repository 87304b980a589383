import { sum, unique } from '../text/collections';
import { compareText, day } from '../text/format';
import type { Found, Lesson } from './lesson';

/** One time that something was said or done. */
export interface Occasion {
  conversation: Found<unknown>['conversation'];
  eventId: string;
  at: string;
}

type Recurrence = Pick<Lesson, 'occurrences' | 'days' | 'firstSeen' | 'lastSeen' | 'agents' | 'sightings'>;

const HALF_LIFE_MS = 60 * 24 * 3_600_000;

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

/** Counts conversations, each for less the longer it lies before the newest of the findings. */
export function recencyCounter(findings: readonly Found<unknown>[]): (occasions: readonly Occasion[]) => number {
  const newest = findings.reduce(
    (latest, { conversation }) => Math.max(latest, Date.parse(conversation.endedAt) || 0),
    0,
  );
  return (occasions) => {
    const ages = new Map(occasions.map(({ conversation, at }) => [conversation.id, newest - Date.parse(at) || 0]));
    return sum([...ages.values()].map((age) => 0.2 + 0.8 * 0.5 ** (Math.max(0, age) / HALF_LIFE_MS)));
  };
}
