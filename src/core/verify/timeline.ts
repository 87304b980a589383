import { day, groupBy } from '../base';
import { frictionsOf, type Clues, type Friction } from '../learn';

const DAY = 86_400_000;
const MAX_PERIODS = 40;

export interface Timeline {
  unit: 'day' | 'week';
  periods: Period[];
}

interface Period {
  /** The first day. */
  start: string;
  conversations: number;
  frictions: Friction[];
}

/** Friction by the day or, over a longer span, by the week from Monday; in UTC, with the quiet periods kept. */
export function frictionTimeline(clues: readonly Clues[]): Timeline {
  const dayOf = (each: Clues): number => Math.floor(Date.parse(each.conversation.startedAt) / DAY);
  const days = clues.map(dayOf).sort((left, right) => left - right);
  const [first = 0, last = -1] = [days[0], days.at(-1)];
  const step = last - first < MAX_PERIODS ? 1 : 7;
  // Day 0 was a Thursday.
  const startOf = (index: number): number => index - ((index + 3) % step);
  const grouped = groupBy(clues, (each) => startOf(dayOf(each)));
  const periods: Period[] = [];
  for (let start = Math.max(startOf(first), startOf(last) - (MAX_PERIODS - 1) * step); start <= last; start += step) {
    const inside = grouped.get(start) ?? [];
    periods.push({
      start: day(new Date(start * DAY).toISOString()),
      conversations: inside.length,
      frictions: inside.flatMap(frictionsOf),
    });
  }
  return { unit: step === 1 ? 'day' : 'week', periods };
}
