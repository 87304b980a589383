// Friction as a rate over time. Days are those of the clock that this runs on, so a page calls it in the reader's window.
import { groupBy, localDay, sum } from '../base';
import type { Friction } from '../learn';

const DAY = 86_400_000;
const MAX_PERIODS = 40;
/** Under this many calls, one friction moves a rate by more than a point. */
export const FEW_CALLS = 100;

/** One conversation, as the timeline sees it. */
export interface Activity {
  startedAt: string;
  calls: number;
  /** The kind of each friction. */
  frictions: Friction['kind'][];
}

export interface RuleApproval {
  at: string;
  rule: string;
  lessonId: string | undefined;
}

/** Some conversations' friction, and the work behind it. */
export interface FrictionRate {
  conversations: number;
  calls: number;
  frictions: Friction['kind'][];
  /** Frictions per 100 calls. Without calls there is no rate, which is not a rate of zero. */
  rate: number | undefined;
  fewCalls: boolean;
}

export interface Period extends FrictionRate {
  /** The first day. */
  start: string;
  /** The instants at which it begins and ends. */
  from: string;
  until: string;
  approvals: RuleApproval[];
}

export interface Timeline {
  unit: 'day' | 'week';
  /** From the first conversation to the last, with the quiet periods kept. Of a very long span, only the latest. */
  periods: Period[];
  /** All the time after the last period, however long, when rules were approved in it. */
  later: Period | undefined;
  /** What came before the first period. */
  omitted: { conversations: number; approvals: number };
  /** Of all the periods together. */
  overall: FrictionRate;
  /** The round rate at the top of the scale. Only a rate over few calls can be above it. */
  ceiling: number;
}

/**
 * By the day or, over a longer span, by the week from Monday. A conversation counts where it started, as on a
 * scorecard, since that is when its agent loaded the rules.
 */
export function frictionTimeline(activities: readonly Activity[], approvals: readonly RuleApproval[]): Timeline {
  const days = activities.map(({ startedAt }) => dayOf(startedAt)).sort((left, right) => left - right);
  const [first = 0, last = -1] = [days[0], days.at(-1)];
  const step = last - first < MAX_PERIODS ? 1 : 7;
  // Day 0 was a Thursday.
  const startOf = (index: number): number => index - ((index + 3) % step);
  const end = startOf(last) + step;
  const begin = startOf(days.find((day) => day >= end - MAX_PERIODS * step) ?? first);
  const grouped = groupBy(activities, ({ startedAt }) => startOf(dayOf(startedAt)));
  const approved = approvals.map((approval) => ({ approval, day: dayOf(approval.at) }));
  const periodOf = (start: number, next: number): Period => ({
    ...rateOf(grouped.get(start) ?? []),
    start: dateOf(start),
    from: midnightOf(start),
    until: midnightOf(next),
    approvals: approved.filter(({ day }) => day >= start && day < next).map(({ approval }) => approval),
  });

  const periods: Period[] = [];
  for (let start = begin; start < end; start += step) periods.push(periodOf(start, start + step));
  const laterDays = approved.map(({ day }) => day).filter((day) => periods.length > 0 && day >= end);
  const overall = rateOf([...grouped].flatMap(([start, inside]) => (start >= begin ? inside : [])));
  return {
    unit: step === 1 ? 'day' : 'week',
    periods,
    later: laterDays.length > 0 ? periodOf(Math.min(...laterDays), Math.max(...laterDays) + 1) : undefined,
    omitted: {
      conversations: activities.length - overall.conversations,
      approvals: approved.filter(({ day }) => day < begin).length,
    },
    overall,
    ceiling: ceilingOf(periods, overall.rate ?? 0),
  };
}

function rateOf(activities: readonly Activity[]): FrictionRate {
  const calls = sum(activities.map((each) => each.calls));
  const frictions = activities.flatMap((each) => each.frictions);
  return {
    conversations: activities.length,
    calls,
    frictions,
    rate: calls > 0 ? (100 * frictions.length) / calls : undefined,
    fewCalls: calls > 0 && calls < FEW_CALLS,
  };
}

/** The periods with enough calls set the scale. When there are none, it stops at twice the overall rate. */
function ceilingOf(periods: readonly Period[], overall: number): number {
  const steady = periods.flatMap(({ rate, fewCalls }) => (fewCalls ? [] : (rate ?? [])));
  const peak = Math.max(0, ...periods.map(({ rate }) => rate ?? 0));
  const highest = Math.max(1, ...(steady.length > 0 ? [overall, ...steady] : [Math.min(peak, 2 * overall)]));
  const power = 10 ** Math.floor(Math.log10(highest));
  return [1, 1.2, 1.6, 2, 3, 4, 5, 6, 8].map((each) => each * power).find((each) => each >= highest) ?? 10 * power;
}

/** Calendar days are counted as whole numbers, so one of 23 or 25 hours is a day like any other. */
function dayOf(timestamp: string): number {
  return Date.parse(localDay(timestamp)) / DAY;
}

function dateOf(day: number): string {
  return new Date(day * DAY).toISOString().slice(0, 10);
}

function midnightOf(day: number): string {
  return new Date(`${dateOf(day)}T00:00`).toISOString();
}
