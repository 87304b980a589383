import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dossierTokens } from '../../../src/core/analyst/dossier';
import { MAX_LOGGED_EXCHANGES } from '../../../src/core/analyst/exchanges';
import { reserveTokens, tokensUsedToday } from '../../../src/core/app/analyst/budget';
import { clearAnalystLog, logExchange, readExchanges, renderAnalystLog } from '../../../src/core/app/analyst/log';
import { tryAnalyst } from '../../../src/core/app/analyst/try';
import { ForgeError } from '../../../src/core/base/errors';
import { analystFor } from '../../../src/extension/analyst/provider';
import { contextOf, scriptedAnalyst } from '../../support/context';
import { scratchProject } from '../../support/scratch';

const LIMITS = { dailyTokens: 100_000, timeoutSeconds: 30 };
const GOOD = { quote: 'put the tongs' };

function setUp(reply, { signal = undefined, ...limits } = {}, project = scratchProject({ git: false }).open()) {
  const analyst = scriptedAnalyst(reply, limits);
  return { project, sent: analyst.sent, ask: () => tryAnalyst(contextOf(project, { analyst, signal })) };
}

test('an answer is checked, paid for, and logged with exactly what was sent', async () => {
  const { project, sent, ask } = setUp(GOOD);
  assert.deepEqual(await ask(), { ok: true, value: 'put the tongs' });
  assert.deepEqual(
    readExchanges(project).map(({ prompt, outcome }) => [prompt, outcome]),
    [[sent[0], 'correct']],
  );
  assert.equal(tokensUsedToday(project), 700);
  assert.match(
    renderAnalystLog({ project }, 5000),
    /700 tokens, of a budget of 5,000 tokens[^]*UTC: connection test[^]*The smith put/,
  );
});

for (const [name, reply, note] of [
  ['a refusal', 'I cannot help with that.', /only prose \("I cannot help with that\."\)/],
  ['silence', ' ', /it is empty/],
  ['an invented quotation', { quote: 'the heavy anvil' }, /"the heavy anvil" is not in the evidence/],
  ['an empty quotation', { quote: '' }, /not in the evidence/],
  ['a quotation of the questions', { quote: 'a test of the connection' }, /not in the evidence/],
  ['an endless answer', 'a'.repeat(130_000), /longer than 100,000 characters/],
] as const) {
  test(`${name} gives a note, and the next question is still asked`, async () => {
    const { ask, sent } = setUp(reply);
    assert.match((await ask()).note, note);
    await ask();
    assert.equal(sent.length, 2);
  });
}

test('a model that never answers times out once for the whole work', async () => {
  const { ask, sent, project } = setUp(() => new Promise(() => {}), { timeoutSeconds: 0.05 });
  const expected = { ok: false, note: 'The analyst was not used: no answer came within 0.05 seconds.' };
  assert.deepEqual([await ask(), await ask()], [expected, expected]);
  assert.deepEqual([sent.length, tokensUsedToday(project)], [1, dossierTokens(sent[0])]);
});

test('cancelling stops the model and throws', async () => {
  const cancellation = new AbortController();
  let told;
  const reply = (_prompt, signal) => {
    told = signal;
    cancellation.abort();
    return new Promise(() => {});
  };
  const { ask, project } = setUp(reply, { signal: cancellation.signal });
  await assert.rejects(ask(), { name: 'AbortError' });
  assert.deepEqual([told.aborted, readExchanges(project)[0].outcome], [true, 'cancelled']);
});

test('a request that reached no model costs nothing', async () => {
  const { ask, project } = setUp(() => Promise.reject(new ForgeError('not_started', 'there is no model')));
  assert.equal((await ask()).note, 'The analyst was not used: there is no model.');
  assert.equal(tokensUsedToday(project), 0);
});

test('projects share one budget, which starts afresh the next day', async () => {
  const first = scratchProject({ git: false });
  const second = scratchProject({ git: false, home: first.home });
  const ask = (scratch, at) =>
    setUp(JSON.stringify(GOOD), { dailyTokens: 900 }, scratch.open({ now: () => new Date(at) })).ask();
  assert.equal((await ask(first, '2026-03-01T08:00Z')).ok, true);
  assert.match((await ask(second, '2026-03-01T23:00Z')).note, /too little is left of today's budget of 900 tokens/);
  assert.equal((await ask(second, '2026-03-02T01:00Z')).ok, true);
});

test('nothing is sent when the ledger is malformed or the log cannot be written', async () => {
  const malformed = setUp('{}');
  malformed.project.home.writeText('analyst/usage.json', '{"day": ');
  assert.match((await malformed.ask()).note, /usage\.json:1: not valid JSON/);
  const blocked = setUp('{}');
  blocked.project.store.writeText('analyst', 'a file where the folder should be');
  assert.match((await blocked.ask()).note, /Could not write/);
  assert.deepEqual([malformed.sent, blocked.sent, tokensUsedToday(blocked.project)], [[], [], 0]);
});

test('requests made at once never overdraw the budget', async () => {
  const estimates = fc.array(fc.integer({ min: 1, max: 600 }), { minLength: 1, maxLength: 6 });
  const property = fc.asyncProperty(estimates, async (all) => {
    const project = scratchProject({ git: false }).open({ now: () => new Date(0) });
    const grants = await Promise.all(all.map((estimate) => reserveTokens(project, estimate, 1000)));
    const total = all.reduce((tokens, estimate, index) => tokens + (grants[index] ? estimate : 0), 0);
    assert.ok(total > 0 && total <= 1000);
    assert.equal(tokensUsedToday(project), total);
  });
  await fc.assert(property, { seed: 1, numRuns: 8 });
});

test('the log keeps the newest requests, and can be emptied', async () => {
  const project = scratchProject({ git: false }).open();
  for (let number = 1; number <= MAX_LOGGED_EXCHANGES + 2; number += 1)
    await logExchange(project, { purpose: 'test', provider: 'scripted', prompt: String(number) });
  const prompts = readExchanges(project).map(({ prompt }) => prompt);
  assert.deepEqual([prompts.length, prompts[0], prompts.at(-1)], [50, '52', '3']);
  clearAnalystLog(project);
  assert.match(renderAnalystLog({ project }, 1), /Nothing has been sent/);
});

test('there is no analyst when it is off, or in a folder that is not trusted', () => {
  const scratch = scratchProject({ git: false });
  const has = (provider, trusted) =>
    analystFor({ project: scratch.open({ trusted }), work: {}, settings: { analyst: { ...LIMITS, provider } } }) !==
    undefined;
  assert.deepEqual([has('off', true), has('editor', false), has('editor', true)], [false, false, true]);
});
