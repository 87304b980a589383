import assert from 'node:assert/strict';
import test from 'node:test';
import { scoreRule } from '../../../src/core/verify/scorecard';

const ACCEPTED = '2026-03-01T00:00:00.000Z';
const on = (day) => new Date(Date.parse(ACCEPTED) + day * 86_400_000).toISOString();

/** One conversation a letter: `x` made the mistake, `o` had the chance and did not, `.` had no chance. */
const trials = (letters, dayOf, agent = 'codex') =>
  [...letters].map((letter, index) => ({
    startedAt: on(dayOf(index)),
    agent,
    hadChance: letter !== '.',
    madeMistake: letter === 'x',
    wasTold: agent === 'codex',
  }));
const score = (before, after, { daysApart = 1, holds = true } = {}) =>
  scoreRule(
    [...trials(before, (index) => index - 100), ...trials(after, (index) => (index + 1) * daysApart)],
    ACCEPTED,
    holds,
  );

test('rates count only the conversations that had the chance', () => {
  const { before, after, summary } = score('xx.o.x', '.oo.x');
  assert.deepEqual(
    [before, after],
    [
      { chances: 4, mistakes: 3 },
      { chances: 3, mistakes: 1 },
    ],
  );
  assert.equal(summary, '3 of 4 conversations before the rule, and 1 of 3 conversations since.');
});

test('a sample is small until both sides have ten chances', () => {
  const sizes = [
    [10, 10],
    [9, 10],
    [10, 9],
  ];
  assert.deepEqual(
    sizes.map(([before, after]) => score('x'.repeat(before), 'o'.repeat(after)).smallSample),
    [false, true, true],
  );
});

test('a rule is broken from three mistakes, unless their rate has more than halved', () => {
  const afters = ['', 'xx', 'xxx', 'xxxooo', 'xxxoooo'];
  assert.deepEqual(
    afters.map((after) => score('xxxx', after).verdict),
    ['waiting', 'observed', 'broken', 'broken', 'observed'],
  );
});

test('a rule is idle after thirty conversations and sixty days without a chance, and one that is kept is not', () => {
  const verdict = (after, daysApart) => score('xx', after, { daysApart }).verdict;
  assert.deepEqual(
    [verdict('.'.repeat(30), 2), verdict('.'.repeat(29), 3), verdict('.'.repeat(59), 1), verdict('o'.repeat(40), 2)],
    ['idle', 'waiting', 'waiting', 'observed'],
  );
});

test('a rule whose lesson no longer holds is disproved', () => {
  assert.equal(score('xx', 'oo', { holds: false }).verdict, 'disproved');
});

test('delivery names only the agents that were told since the approval', () => {
  const all = [...trials('x', () => -1), ...trials('o', () => 1, 'gemini')];
  assert.deepEqual(scoreRule(all, ACCEPTED, true).deliveredTo, []);
  assert.deepEqual(scoreRule([...all, ...trials('o', () => 2)], ACCEPTED, true).deliveredTo, ['codex']);
});
