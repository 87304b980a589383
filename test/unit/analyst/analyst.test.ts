import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { z } from 'zod';
import { MAX_LOGGED_EXCHANGES } from '../../../src/core/analyst/exchanges';
import { MAX_EVIDENCE_CHARACTERS, boundEvidence } from '../../../src/core/analyst/prompt';
import { checkReply } from '../../../src/core/analyst/reply';
import { reserveTokens, tokensUsedToday } from '../../../src/core/app/analyst/budget';
import { createAnalyst } from '../../../src/core/app/analyst/create';
import { clearAnalystLog, logExchange, readExchanges, renderAnalystLog } from '../../../src/core/app/analyst/log';
import { ForgeError } from '../../../src/core/base/errors';
import { refineRule } from '../../../src/core/learn/corrections/refine';
import { landmineFrom } from '../../../src/core/learn/recorded';
import { analystFor } from '../../../src/extension/analyst/provider';
import { scratchProject } from '../../support/scratch';

const LIMITS = { dailyTokens: 100_000, timeoutSeconds: 30 };
const SECRET = `ghp_${'A1b2'.repeat(9)}`;
const QUESTION = {
  purpose: 'diagnosis',
  instructions: 'Name the cause.',
  evidence: 'cargo test failed:\n  linker cc not found',
  schema: z.object({ cause: z.string(), quotation: z.string() }),
  quotations: (answer) => [answer.quotation],
};
const GOOD = { cause: 'No linker.', quotation: 'failed: linker cc not found' };

function setUp(reply, options = {}, project = scratchProject({ git: false }).open()) {
  const sent = [];
  const complete = async (prompt, signal) => {
    sent.push(prompt);
    return typeof reply === 'function' ? reply(signal) : { text: reply, tokens: 700 };
  };
  return { project, sent, analyst: createAnalyst(project, { name: 'scripted', complete }, { ...LIMITS, ...options }) };
}

test('an answer is checked, paid for, and logged with exactly what was sent', async () => {
  const { project, sent, analyst } = setUp(`Here it is:\n\`\`\`json\n${JSON.stringify(GOOD)}\n\`\`\``);
  const answer = await analyst.ask({ ...QUESTION, evidence: `${QUESTION.evidence}\nusing ${SECRET}` });
  assert.deepEqual(answer, { ok: true, value: GOOD });
  assert.match(sent[0], /linker cc not found\nusing \[REDACTED\]/);
  assert.deepEqual(
    readExchanges(project).map(({ prompt, outcome }) => [prompt, outcome]),
    [[sent[0], 'used']],
  );
  assert.equal(tokensUsedToday(project), 700);
  assert.match(
    renderAnalystLog({ project }, 5000),
    /700 tokens, of a budget of 5,000 tokens[^]*UTC: diagnosis[^]*Name the cause/,
  );
});

for (const [name, reply, note] of [
  ['a refusal', 'I cannot help with that.', /answered in prose \("I cannot help with that\."\)/],
  ['silence', ' ', /was empty/],
  ['a wrong shape', '{"cause": 3}', /wrong shape \("cause": /],
  [
    'an invented quotation',
    '{"cause":"x","quotation":"disk full"}',
    /quoted "disk full", which is not in the evidence/,
  ],
  ['an empty quotation', '{"cause":"x","quotation":""}', /not in the evidence/],
  ['a quotation of the instructions', '{"cause":"x","quotation":"Name the cause."}', /not in the evidence/],
  ['an endless answer', 'a'.repeat(30_000), /far too long/],
] as const) {
  test(`${name} gives a note, and the next question is still asked`, async () => {
    const { analyst, sent } = setUp(reply);
    assert.match((await analyst.ask(QUESTION)).note, note);
    await analyst.ask(QUESTION);
    assert.equal(sent.length, 2);
  });
}

test('a model that never answers times out once for the whole work', async () => {
  const { analyst, sent, project } = setUp(() => new Promise(() => {}), { timeoutSeconds: 0.05 });
  const expected = { ok: false, note: 'The analyst was not used: no answer came within 0.05 seconds.' };
  assert.deepEqual([await analyst.ask(QUESTION), await analyst.ask(QUESTION)], [expected, expected]);
  assert.equal(tokensUsedToday(project), Math.ceil(sent.join('').length / 4));
});

test('cancelling stops the model and throws', async () => {
  const cancellation = new AbortController();
  let told;
  const reply = (signal) => {
    told = signal;
    cancellation.abort();
    return new Promise(() => {});
  };
  const { analyst, project } = setUp(reply, { signal: cancellation.signal });
  await assert.rejects(analyst.ask(QUESTION), { name: 'AbortError' });
  assert.deepEqual([told.aborted, readExchanges(project)[0].outcome], [true, 'cancelled']);
});

test('a request that reached no model costs nothing', async () => {
  const { analyst, project } = setUp(() => Promise.reject(new ForgeError('not_started', 'there is no model')));
  assert.equal((await analyst.ask(QUESTION)).note, 'The analyst was not used: there is no model.');
  assert.equal(tokensUsedToday(project), 0);
});

test('projects share one budget, which starts afresh the next day', async () => {
  const first = scratchProject({ git: false });
  const second = scratchProject({ git: false, home: first.home });
  const ask = (scratch, at) =>
    setUp(JSON.stringify(GOOD), { dailyTokens: 1500 }, scratch.open({ now: () => new Date(at) })).analyst.ask(QUESTION);
  assert.equal((await ask(first, '2026-03-01T08:00Z')).ok, true);
  assert.match((await ask(second, '2026-03-01T23:00Z')).note, /too little is left of today's budget of 1,500 tokens/);
  assert.equal((await ask(second, '2026-03-02T01:00Z')).ok, true);
});

test('nothing is sent when the ledger is malformed or the log cannot be written', async () => {
  const malformed = setUp('{}');
  malformed.project.home.writeText('analyst/usage.json', '{"day": ');
  assert.match((await malformed.analyst.ask(QUESTION)).note, /usage\.json:1: not valid JSON/);
  const blocked = setUp('{}');
  blocked.project.store.writeText('analyst', 'a file where the folder should be');
  assert.match((await blocked.analyst.ask(QUESTION)).note, /Could not write/);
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

test('evidence is bounded, and no cut exposes part of a secret', () => {
  const length = fc.integer({ min: MAX_EVIDENCE_CHARACTERS / 2 - 60, max: MAX_EVIDENCE_CHARACTERS / 2 + 60 });
  const property = fc.property(length, length, fc.constantFrom('x', '😀'), (before, after, filler) => {
    const bounded = boundEvidence(`${filler.repeat(before)} ${SECRET} ${filler.repeat(after)}`);
    assert.ok(bounded.length <= MAX_EVIDENCE_CHARACTERS && bounded.isWellFormed());
    assert.doesNotMatch(bounded, /ghp_|A1b2/);
  });
  fc.assert(property, { seed: 2, numRuns: 60 });
});

test('a reply is accepted exactly when its quotation is in the evidence, whatever surrounds the JSON', () => {
  const prose = fc.stringMatching(/^[a-z .\n]*$/);
  const property = fc.property(prose, prose, fc.stringMatching(/^[a-c]{1,4}$/), (before, after, quotation) => {
    const reply = before + JSON.stringify({ cause: '}', quotation }) + after;
    assert.equal(checkReply(reply, QUESTION, 'abcab').ok, 'abcab'.includes(quotation));
  });
  fc.assert(property, { seed: 3 });
  fc.assert(
    fc.property(fc.oneof(fc.string(), fc.json()), (reply) => !checkReply(reply, QUESTION, '').ok),
    { seed: 4 },
  );
});

test('a refined rule may name only commands that the lesson holds', async () => {
  const lesson = landmineFrom(
    { title: 'Bare rspec finds no gems', fix: 'bundle exec rspec', recordedBy: 'person' },
    '',
  );
  const refine = (rule) => refineRule(setUp(JSON.stringify({ rule, quotation: 'finds no gems' })).analyst, lesson);
  assert.deepEqual(await refine('Run specs with\n`bundle exec rspec`.'), {
    ok: true,
    value: 'Run specs with `bundle exec rspec`.',
  });
  assert.match((await refine('Run `gem install rspec` first.')).note, /quoted "gem install rspec"/);
});

test('there is no analyst when it is off, or in a folder that is not trusted', () => {
  const scratch = scratchProject({ git: false });
  const has = (provider, trusted) =>
    analystFor({ project: scratch.open({ trusted }), work: {}, settings: { analyst: { ...LIMITS, provider } } }) !==
    undefined;
  assert.deepEqual([has('off', true), has('editor', false), has('editor', true)], [false, false, true]);
});
