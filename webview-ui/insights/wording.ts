import {
  count,
  localDay,
  tally,
  type Friction,
  type FrictionRate,
  type Period,
  type Timeline,
} from '../../src/core/app';

/** What each kind of friction means, in the order of a column from its foot. */
const MEANINGS: Record<Friction['kind'], string> = {
  failure: 'A call failed. One cause counts once in a conversation.',
  wedge: 'One command failed three or more times in a row.',
  repeat: 'One call ran three or more times with no edit between.',
  correction: 'A person told the agent that it had gone wrong.',
  rejection: 'A person refused a call.',
  revert: 'A change was taken back.',
};

/** The kinds that occur, in the order of a column. */
export function kindsIn({ frictions }: FrictionRate): { kind: Friction['kind']; amount: number; meaning: string }[] {
  const order = Object.keys(MEANINGS);
  return tally(frictions)
    .sort(([left], [right]) => order.indexOf(left) - order.indexOf(right))
    .map(([kind, amount]) => ({ kind, amount, meaning: MEANINGS[kind] }));
}

export function nameOf(period: Period, { unit, later }: Timeline): string {
  if (period !== later) return unit === 'week' ? `Week of ${period.start}` : period.start;
  const lastDay = localDay(period.approvals.at(-1)?.at ?? period.from);
  return lastDay === period.start ? lastDay : `${period.start} to ${lastDay}`;
}

/** A rate over few calls has no decimal to be trusted. */
export function showRate({ rate = 0, fewCalls }: FrictionRate): string {
  if (fewCalls) return `~${Math.round(rate)}`;
  if (rate === 0) return '0';
  return rate < 0.05 ? '<0.1' : rate.toFixed(1);
}

export function describeRate(measured: FrictionRate): string {
  const { conversations, calls, frictions, rate, fewCalls } = measured;
  if (conversations === 0) return 'no conversation started';
  const counts = `${count(frictions.length, 'friction')} in ${count(calls, 'call')} of ${count(conversations, 'conversation')}`;
  if (rate === undefined) return `no rate, with ${counts}`;
  return `${showRate(measured)} per 100 calls, from ${counts}${fewCalls ? ' (a rough rate)' : ''}`;
}

/** All that a column shows, a fact a line. */
export function describePeriod(period: Period, timeline: Timeline): string {
  return [
    `${nameOf(period, timeline)}: ${describeRate(period)}`,
    kindsIn(period)
      .map(({ kind, amount }) => count(amount, kind))
      .join(', '),
    period.approvals.length > 0 && `${count(period.approvals.length, 'rule')} approved`,
  ]
    .filter(Boolean)
    .join('\n');
}
