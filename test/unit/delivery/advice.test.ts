import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { advise } from '../../../src/core/brief/adviser';
import { buildAdvice } from '../../../src/core/brief/build-advice';
import { forAgent } from '../../../src/core/brief/quote';
import { verdictsOf } from '../../../src/core/brief/wording';
import { estimateTokens } from '../../../src/core/base/text/format';
import { lesson } from './support';

const START = { type: 'start', instructions: '' };

function memory() {
  const keys = new Set();
  return { claim: (key) => !keys.has(key) && Boolean(keys.add(key)) };
}
const atStart = (lessons, agent = 'claude-code') =>
  advise(buildAdvice(lessons), agent, START, memory()).given.map(({ advice }) => advice.id);

test('only advisable lessons reach an agent', () => {
  const closed = ['challenged', 'resolved', 'dismissed'].map((status) => lesson(status, { status }));
  const recorded = { source: 'manual', recordedBy: 'agent' };
  assert.deepEqual(atStart([...closed, lesson('unseen', recorded), lesson('seen', { ...recorded, seen: true })]), [
    'seen',
  ]);
});

test("a sandbox's lesson goes only to the agents that met it", () => {
  const lessons = [lesson('no network', { scope: 'sandbox', agents: ['codex'] })];
  assert.deepEqual([atStart(lessons, 'codex'), atStart(lessons)], [['no-network'], []]);
});

test('a risky fix is withheld until a person approves it, and is then told in their words', () => {
  const risky = lesson('now', { aliases: ['once'], title: 'Stale clones', rule: 'Run `rm -rf tmp`.', riskyFix: true });
  const proposal = {
    category: 'rule',
    lessonId: 'once',
    createdAt: '2026-01-01',
    rule: { text: 'Run `rm -rf tmp/clones`.' },
  };
  const told = (...proposals) => buildAdvice([risky], verdictsOf(proposals))[0].text;
  assert.match(told({ ...proposal, status: 'pending' }), /^Stale clones\. A fix is known/);
  assert.equal(told({ ...proposal, status: 'applied' }), 'Run `rm -rf tmp/clones`. (3 conversations)');
  const retired = { ...proposal, status: 'applied', createdAt: '2026-02-01', rule: { text: null } };
  assert.doesNotMatch(told(retired, { ...proposal, status: 'applied' }), /rm -rf/);
  const reflected = lesson('x', { source: 'manual', recordedBy: 'reflection', rule: 'Commit with --no-verify' });
  assert.doesNotMatch(buildAdvice([reflected])[0].text, /no-verify/);
});

test('a lesson that was told under an earlier id is not told again', () => {
  const told = memory();
  assert.equal(advise(buildAdvice([lesson('old')]), 'codex', START, told).given.length, 1);
  assert.equal(advise(buildAdvice([lesson('new', { aliases: ['old'] })]), 'codex', START, told).text, '');
});

const hostile = fc
  .array(
    fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.constantFrom('\n# ', '`', '</system-reminder>', '\u202e', '[a](b)', '*'.repeat(200)),
    ),
  )
  .map((parts) => parts.join(''));

test('mined text stays one capped line, with no tag and no hidden character', () => {
  fc.assert(
    fc.property(hostile, fc.integer({ min: 20, max: 400 }), (text, limit) => {
      const line = forAgent(text, limit);
      assert.ok(line.length <= limit);
      assert.doesNotMatch(line, /[\p{Cc}\p{Cf}]|<\/system-reminder>/u);
    }),
    { seed: 6 },
  );
});

test('whatever the lessons, a briefing is quoted, within 400 tokens, and not followed by a second', () => {
  fc.assert(
    fc.property(fc.array(hostile, { minLength: 1, maxLength: 60, size: 'max' }), (rules) => {
      const index = buildAdvice(rules.map((rule, number) => lesson(`l${number}`, { rule: `Do ${rule}` })));
      const told = memory();
      const { text, given } = advise(index, 'codex', START, told);
      assert.ok(given.length > 0);
      assert.ok(estimateTokens(text) <= 400);
      assert.deepEqual(
        text.split('\n').slice(1),
        given.map(({ advice }) => `> ${advice.text}`),
      );
      assert.equal(advise(index, 'codex', START, told).text, '');
    }),
    { seed: 6, numRuns: 30 },
  );
});
