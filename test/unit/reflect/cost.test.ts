import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { test } from 'node:test';
import { readAccount } from '../../../src/core/app/reflections/account';
import { scan } from '../../../src/core/app/scan/scan';
import { readRetrospectives } from '../../../src/core/formats';
import { readLessons } from '../../../src/core/learn';
import { Conversation, readEpisodes } from '../../../src/core/observe';
import { CycleEvent, describeCost, describeRoadblock } from '../../../src/core/reflect';
import { readCycle } from '../../../src/core/reflect/account/cycle';
import { limitRoadblocks } from '../../../src/core/reflect/account/limits';
import { scratchProject } from '../../support/scratch';
import { claude, claudeFile, codex, jsonl, read, second } from '../transcripts/support';
import { reflectAutomatically } from './support';

const spend = (session, model, input, output) =>
  session.record({
    message: {
      model,
      id: `${model}-${input}`,
      content: [{ type: 'text', text: 'Done.' }],
      usage: { input_tokens: input, output_tokens: output },
    },
    type: 'assistant',
  });
const refusal = (session, text, more = {}) =>
  session.record(
    { message: { model: '<synthetic>', content: [{ type: 'text', text }] }, type: 'assistant' },
    { isApiErrorMessage: true, ...more },
  );
const tokens = (input_tokens, output_tokens) => ({
  type: 'token_count',
  info: { total_token_usage: { input_tokens, output_tokens } },
});

test('tokens are counted for each model, also when the transcript is read in two goes', async () => {
  const scratch = scratchProject();
  const session = claude('one', scratch.root);
  const file = claudeFile(scratch, scratch.root, 'one.jsonl', [
    session.user('Add the basket'),
    spend(session, 'large', 100, 10),
    spend(session, 'small', 20, 2),
  ]);
  await scan(scratch.open());
  appendFileSync(file, jsonl([spend(session, 'small', 30, 3), spend(session, 'large', 200, 20)]));
  await scan(scratch.open());
  const { cost } = await readAccount(scratch.open(), readEpisodes(scratch.open())[0]);
  assert.deepEqual(cost.tokensByModel, {
    large: { input: 300, cached: 0, output: 30 },
    small: { input: 50, cached: 0, output: 5 },
  });
  assert.equal(describeCost(cost).at(-1), 'large (330 tokens) and small (55 tokens)');
});

test("Codex's running totals go to the model of each turn", async () => {
  const { meta, record, prompt, event } = codex();
  const { usageByModel } = await read([
    meta('one'),
    record('turn_context', { model: 'large' }),
    prompt('Add the basket'),
    event(tokens(100, 10)),
    record('turn_context', { model: 'small' }),
    event(tokens(130, 13)),
  ]);
  assert.deepEqual(usageByModel, {
    large: { inputTokens: 100, cachedTokens: 0, outputTokens: 10 },
    small: { inputTokens: 30, cachedTokens: 0, outputTokens: 3 },
  });
});

test("a cycle's dollars go to the model that an event or its stage names, and to none when that is unclear", () => {
  const events = [
    { event_type: 'end', phase: 'plan', cost_usd: 2, tokens_in: 90, tokens_out: 10, metadata: { model: 'large' } },
    { event_type: 'start', phase: 'build', metadata: { model: 'small' } },
    { event_type: 'iteration', phase: 'build', cost_usd: 0.25 },
    { event_type: 'iteration', phase: 'build', cost_usd: 0.25 },
    { event_type: 'end', phase: 'build', cost_usd: 0.5 },
    { event_type: 'end', phase: 'review', cost_usd: 7 },
  ].map((event) => CycleEvent.parse(event));
  const { cost } = readCycle({ title: 'A cycle', startedAt: second(0), endedAt: second(9) }, events);
  assert.deepEqual(cost.dollarsByModel, { large: 2, small: 0.5 });
  assert.equal(describeCost(cost).at(-1), 'large (100 tokens, $2.00) and small ($0.50)');
});

test("each client's refusals are limits, and its other errors are not", async () => {
  const session = claude('one');
  const retry = (status) => session.record({ type: 'system', subtype: 'api_error', error: { status } });
  const { meta, prompt, event } = codex();
  const kinds = async (records) => (await read(records)).limits?.map(({ kind }) => kind);
  assert.deepEqual(
    await kinds([
      session.user('Why is there a rate limit?'),
      session.say('The usage limit is in the settings.'),
      retry(529),
      retry(429),
      refusal(session, 'API Error: 529 Overloaded', { error: 'server_error' }),
      refusal(session, 'Weekly limit reached, resets on Monday', { error: 'rate_limit' }),
      refusal(session, 'API Error: 429 {"type":"error"}'),
    ]),
    ['rate', 'usage', 'rate'],
  );
  assert.deepEqual(
    await kinds([
      meta('one'),
      prompt('Add the basket'),
      event({ type: 'task_complete', last_agent_message: 'The usage limit is in the settings.' }),
      event({ type: 'task_complete', error: { message: 'No more', codex_error_info: 'usage_limit_exceeded' } }),
      event({ type: 'error', message: 'stream disconnected' }),
      event({ type: 'error', message: 'No', codex_error_info: { http_connection_failed: { http_status_code: 429 } } }),
    ]),
    ['usage', 'rate'],
  );
});

test('refusals in a row are one stop, which a retry clears or nothing does', async () => {
  const session = claude('one');
  const refused = () => refusal(session, 'Too many requests');
  const start = [session.user('Add the basket'), refused(), refused()];
  const described = async (records) => limitRoadblocks([await read(records)]).map(describeRoadblock);
  assert.deepEqual(await described(start), ["Hit the model provider's rate limit. Nothing was seen to clear it."]);
  assert.deepEqual(await described([...start, session.say('Done.', { timestamp: second(42) })]), [
    "Hit the model provider's rate limit, and the work stood still for 40 s. Cleared by: waiting for a retry",
  ]);
});

test('a limit is a roadblock with its wait, and teaches nothing however often it recurs', async () => {
  const scratch = scratchProject();
  for (const number of [0, 1, 2, 3]) {
    const start = number * 86_400;
    const [before, after] = [start, start + 7200].map((at) => claude(`day${number}`, scratch.root, { start: at }));
    claudeFile(scratch, scratch.root, `day${number}.jsonl`, [
      before.user(`Add the basket, part ${number}`),
      before.bash(`list${number}`, 'ls'),
      refusal(before, 'Session limit reached', { error: 'rate_limit' }),
      after.user('continue', { uuid: `resume${number}` }),
      after.say('Done.', { uuid: `done${number}` }),
    ]);
  }
  await scan(scratch.open());
  const project = scratch.open();
  for (const episode of readEpisodes(project))
    assert.deepEqual((await reflectAutomatically(project, episode)).themes, []);
  const [{ wentWrong, lesson, deviationType }] = readRetrospectives(project);
  assert.deepEqual(
    [wentWrong, lesson, deviationType],
    [
      [
        "Hit the model provider's usage limit, and the work stood still for 2 h. Cleared by: waiting, then resuming the work",
      ],
      '',
      'none',
    ],
  );
  assert.deepEqual(readLessons(project), []);
});

test('a digest from before limits and shares were kept has neither', async () => {
  const session = claude('one');
  const { usageByModel, limits, ...earlier } = await read([session.user('Add it'), spend(session, 'large', 1, 1)]);
  assert.deepEqual(limitRoadblocks([Conversation.parse(earlier)]), []);
});
