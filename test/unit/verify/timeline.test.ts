import assert from 'node:assert/strict';
import test from 'node:test';
import { frictionTimeline } from '../../../src/core/verify/timeline';

/** A conversation with that many calls and failures. */
const work = (startedAt, calls = 100, failures = 0) => ({
  startedAt,
  calls,
  frictions: Array(failures).fill('failure'),
});
const approval = (at) => ({ at, rule: 'Run the tests with uv.', lessonId: undefined });

function inZone(zone, activities, approvals = []) {
  const original = process.env.TZ;
  process.env.TZ = zone;
  try {
    return frictionTimeline(activities, approvals);
  } finally {
    if (original === undefined) delete process.env.TZ;
    else process.env.TZ = original;
  }
}

/** One conversation a day from the first of March, each given as its calls and failures. */
const daily = (...days) =>
  inZone(
    'UTC',
    days.map((amounts, index) => work(`2026-03-0${index + 1}T12:00:00.000Z`, ...amounts)),
  );
const conversationsOf = ({ periods }) => periods.map(({ start, conversations }) => [start, conversations]);

test('four times the friction in four times the calls is the same rate', () => {
  const { periods, overall, ceiling } = daily([200, 10], [800, 40]);
  assert.deepEqual([periods.map(({ rate }) => rate), overall.rate, ceiling], [[5, 5], 5, 5]);
});

test("a period's rate is of all its calls, and not the mean of its conversations' rates", () => {
  const [period] = inZone('UTC', [
    work('2026-03-01T09:00:00.000Z', 10, 5),
    work('2026-03-01T15:00:00.000Z', 390, 3),
  ]).periods;
  assert.deepEqual([period.rate, period.calls, period.conversations, period.fewCalls], [2, 400, 2, false]);
});

test('a period without calls has no rate, and one without friction has a rate of zero', () => {
  const { periods } = inZone('UTC', [work('2026-03-01T12:00:00.000Z', 150), work('2026-03-03T12:00:00.000Z', 0, 1)]);
  assert.deepEqual(
    periods.map(({ rate, conversations, fewCalls }) => [rate, conversations, fewCalls]),
    [
      [0, 1, false],
      [undefined, 0, false],
      [undefined, 1, false],
    ],
  );
});

test('a rate over few calls is marked, and does not set the scale', () => {
  const { periods, ceiling } = daily([1000, 55], [4, 3], [99, 20], [100, 5], [1000, 20]);
  assert.deepEqual(
    periods.map(({ fewCalls }) => fewCalls),
    [false, true, true, false, false],
  );
  assert.deepEqual([periods[1].rate, ceiling], [75, 6]);
});

test('when every period has few calls, the scale stops at twice the overall rate', () => {
  assert.equal(daily([49, 4], [50, 5], [1, 1]).ceiling, 20);
  assert.equal(daily([50, 4], [50, 5]).ceiling, 10);
  assert.equal(daily([50, 0]).ceiling, 1);
});

test("evening work counts on the reader's own day", () => {
  const evening = [work('2026-01-06T03:30:00.000Z')];
  assert.deepEqual(conversationsOf(inZone('America/Los_Angeles', evening)), [['2026-01-05', 1]]);
  assert.deepEqual(conversationsOf(inZone('UTC', evening)), [['2026-01-06', 1]]);
  const [{ start, from, until }] = inZone('Asia/Kolkata', [work('2026-01-05T19:00:00.000Z')]).periods;
  assert.deepEqual([start, from, until], ['2026-01-06', '2026-01-05T18:30:00.000Z', '2026-01-06T18:30:00.000Z']);
});

test('the days on which the clocks change have 23 and 25 hours', () => {
  const days = (...times) =>
    inZone(
      'America/New_York',
      times.map((time) => work(time)),
    ).periods.map(({ start, conversations, from, until }) => [
      start,
      conversations,
      (Date.parse(until) - Date.parse(from)) / 3_600_000,
    ]);
  assert.deepEqual(days('2026-03-08T04:30:00.000Z', '2026-03-09T03:30:00.000Z', '2026-03-09T04:30:00.000Z'), [
    ['2026-03-07', 1, 24],
    ['2026-03-08', 1, 23],
    ['2026-03-09', 1, 24],
  ]);
  assert.deepEqual(days('2026-11-01T04:30:00.000Z', '2026-11-02T04:30:00.000Z', '2026-11-02T05:30:00.000Z'), [
    ['2026-11-01', 2, 25],
    ['2026-11-02', 1, 24],
  ]);
});

test("a span of more than 40 days is charted by the week, from the reader's Monday", () => {
  const sundayEvening = work('2026-03-02T04:00:00.000Z');
  const upTo = (last) => inZone('America/Los_Angeles', [sundayEvening, work(last)]);
  const [short, long] = [upTo('2026-04-09T20:00:00.000Z'), upTo('2026-04-10T20:00:00.000Z')];
  assert.deepEqual([short.unit, short.periods.length, long.unit], ['day', 40, 'week']);
  assert.deepEqual(conversationsOf(long), [
    ['2026-02-23', 1],
    ['2026-03-02', 0],
    ['2026-03-09', 0],
    ['2026-03-16', 0],
    ['2026-03-23', 0],
    ['2026-03-30', 0],
    ['2026-04-06', 1],
  ]);
});

test('what is more than 40 weeks old is left out and counted, and leaves no empty stretch', () => {
  const timeline = inZone(
    'UTC',
    [
      work('2024-01-03T12:00:00.000Z', 100, 50),
      work('2026-03-03T12:00:00.000Z', 100, 2),
      work('2026-03-10T12:00:00.000Z', 100, 4),
    ],
    [approval('2024-02-01T12:00:00.000Z')],
  );
  assert.deepEqual(conversationsOf(timeline), [
    ['2026-03-02', 1],
    ['2026-03-09', 1],
  ]);
  assert.deepEqual([timeline.omitted, timeline.overall.rate], [{ conversations: 1, approvals: 1 }, 3]);
});

test('an approval marks its period, and those after the last one share one column however late they are', () => {
  const [quietDay, lastEvening, soon, late] = [
    '2026-03-02T20:00:00.000Z',
    '2026-03-04T05:00:00.000Z',
    '2026-03-04T20:00:00.000Z',
    '2027-01-01T20:00:00.000Z',
  ].map(approval);
  const activities = [work('2026-03-01T20:00:00.000Z'), work('2026-03-03T20:00:00.000Z')];
  const { unit, periods, later } = inZone('America/Los_Angeles', activities, [quietDay, lastEvening, soon, late]);
  assert.deepEqual([unit, periods.map(({ approvals }) => approvals)], ['day', [[], [quietDay], [lastEvening]]]);
  assert.deepEqual([later.start, later.approvals, later.rate], ['2026-03-04', [soon, late], undefined]);
  assert.equal(inZone('America/Los_Angeles', activities, [lastEvening]).later, undefined);
});

test('without conversations there is nothing to chart', () => {
  const { periods, later, overall } = inZone('UTC', [], [approval('2026-03-02T20:00:00.000Z')]);
  assert.deepEqual([periods, later, overall.rate], [[], undefined, undefined]);
});
