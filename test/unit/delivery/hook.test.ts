import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { existsSync, readFileSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import fc from 'fast-check';
import { readDeliveries } from '../../../src/core/app/agents/deliveries';
import { isGuarded } from '../../../src/core/app/agents/guard-log';
import { setGuard } from '../../../src/core/app/agents/guards';
import { hookHealth } from '../../../src/core/app/agents/health';
import { publish } from '../../../src/core/app/publish';
import { readScanState } from '../../../src/core/app/scan/state';
import { HOOK_CLIENTS, callOf, parseHookInput } from '../../../src/core/hooks';
import { readLessons } from '../../../src/core/learn/catalogue';
import { recordLandmine } from '../../../src/core/learn/recorded';
import { eventually } from '../../support/eventually';
import { PRICE_CACHE, sampleProject } from '../../support/sample';
import { programsHolding } from '../../support/programs';
import { CLI, scratchFolder, scratchProject } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';
import { hook, lesson, projectWith } from './support';

const NO_MODULE = "E   ModuleNotFoundError: No module named 'sqlalchemy'";
const pytest = { tool_name: 'Bash', tool_input: { command: 'pytest tests -q' } };
const failed = { ...pytest, error: `Exit code 4\n${NO_MODULE}` };

const sample = sampleProject();
const say = (...call) => hook(sample, ...call)?.additionalContext;
before(() => void sample.json('scan'));

test('the start briefing is given once, and again to a subagent or after compaction', () => {
  const briefing = say('start', 'SessionStart', { source: 'startup' });
  assert.match(briefing, /^> .*`uv run pytest/m);
  assert.doesNotMatch(briefing, /Cache prices/);
  assert.equal(say('start', 'SessionStart', { source: 'resume' }), undefined);
  assert.equal(say('start', 'PostToolUseFailure', failed), undefined);
  assert.equal(say('start', 'SubagentStart', { agent_id: 'helper' }), briefing);
  assert.equal(say('start', 'SessionStart', { source: 'compact' }), briefing);
});

test('a prompt gets what bears on it, and otherwise nothing', () => {
  assert.equal(say('prompt', 'UserPromptSubmit', { prompt: 'Translate the welcome page into French' }), undefined);
  const advice = say('prompt', 'UserPromptSubmit', { prompt: 'Please migrate the database' });
  assert.match(advice, /docker compose up/);
  assert.doesNotMatch(advice, /sqlalchemy|npm run build/);
});

test('a known failure gets its fix, flagged or hidden, from either agent', () => {
  const piped = { tool_name: 'Bash', tool_input: { command: 'pytest tests -q 2>&1 | tail -3' } };
  assert.match(say('flagged', 'PostToolUseFailure', failed), /seen that failure[^]*uv run/);
  assert.match(say('hidden', 'PostToolUse', { ...piped, tool_response: { stdout: NO_MODULE } }), /uv run/);
  assert.match(say('codex', 'PostToolUse', { ...pytest, turn_id: '1', tool_response: NO_MODULE }), /uv run/);
  assert.equal(say('passing', 'PostToolUse', { ...pytest, tool_response: { stdout: '24 passed' } }), undefined);
  const delivered = readDeliveries(sample.open()).filter((each) => each.occasion === 'failure');
  assert.deepEqual(
    delivered.map(({ conversationId, agent }) => `${conversationId} ${agent}`),
    ['flagged claude-code', 'hidden claude-code', 'codex codex'],
  );
});

test("a file's landmines come when it is first read, and again only when reverted code is added back", () => {
  const file_path = join(sample.root, 'bakery/pricing.py');
  const read = { tool_name: 'Read', tool_input: { file_path } };
  const edit = { tool_name: 'Edit', tool_input: { file_path, old_string: 'x', new_string: PRICE_CACHE } };
  assert.match(say('file', 'PostToolUse', read), /notes on this file[^]*keyed by product/);
  assert.equal(say('file', 'PostToolUse', read), undefined);
  assert.match(say('file', 'PreToolUse', edit), /adds back code[^]*keyed by product/);
  assert.equal(say('file', 'PostToolUse', edit), undefined);
  const printed = {
    cwd: join(sample.root, 'bakery'),
    tool_name: 'Bash',
    tool_input: { command: "sed -n '1,9p' pricing.py" },
  };
  assert.match(say('printed', 'PostToolUse', printed), /keyed by product/);
});

test('of parallel calls, exactly one is told', async () => {
  const input = JSON.stringify({
    session_id: 'race',
    cwd: sample.root,
    hook_event_name: 'PostToolUseFailure',
    ...failed,
  });
  const call = () =>
    new Promise((resolve) =>
      execFile(process.execPath, [CLI, 'hook'], { env: sample.env }, (_, out) => resolve(out)).stdin.end(input),
    );
  assert.equal((await Promise.all([call(), call(), call(), call()])).filter(Boolean).length, 1);
});

test('it answers while the store is locked', async () => {
  const { store } = sample.open();
  const answer = await store.withLock(() => store.withLock(() => say('locked', 'SessionStart')), 'scan');
  assert.match(answer, /uv run/);
});

test('only a guard decides anything: Claude Code asks each time, and Codex is refused once', async () => {
  const project = sample.open();
  const landmine = readLessons(project).find((each) => each.failing?.startsWith('pytest'));
  assert.equal(hook(sample, 'guard', 'PreToolUse', pytest), undefined);
  await setGuard(project, landmine, true);
  await publish(project);
  const decisions = (fields) => [1, 2].map(() => hook(sample, 'guard', 'PreToolUse', fields)?.permissionDecision);
  assert.deepEqual(decisions(pytest), ['ask', 'ask']);
  assert.deepEqual(decisions({ ...pytest, turn_id: '1' }), ['deny', undefined]);
  assert.equal(
    hook(sample, 'guard', 'PreToolUse', { ...pytest, tool_input: { command: 'uv run pytest tests' } }),
    undefined,
  );
  assert.ok(isGuarded(project, { id: 'merged', aliases: [landmine.id] }));
  await setGuard(project, landmine, false);
  assert.ok(!isGuarded(project, landmine));
});

test('a guard on a revert asks about its lines, and one on a note about any change to its files', async () => {
  const project = sample.open();
  const revert = readLessons(project).find((each) => each.title.includes('Cache prices'));
  const note = await recordLandmine(project, {
    title: 'Generated',
    paths: ['web/src/generated'],
    recordedBy: 'person',
  });
  for (const each of [revert, note]) await setGuard(project, each, true);
  await publish(project);
  const decision = (path, new_string) => {
    const tool_input = { file_path: join(sample.root, path), new_string };
    return hook(sample, 'edits', 'PreToolUse', { tool_name: 'Edit', tool_input })?.permissionDecision;
  };
  assert.equal(decision('bakery/pricing.py', PRICE_CACHE), 'ask');
  assert.equal(decision('bakery/pricing.py', 'rate = 2'), undefined);
  assert.equal(decision('web/src/generated/client.ts', 'rate = 2'), 'ask');
});

test('a damaged code cache costs nothing, and is written again', () => {
  const folder = join(sample.home, '.forge-reflect/cache');
  const file = join(
    folder,
    readdirSync(folder).find((name) => name.startsWith('hook-')),
  );
  const key = readFileSync(file, 'latin1').split('\n')[0];
  writeFileSync(file, `${key}\nnonsense`);
  assert.match(say('cache', 'SessionStart'), /uv run/);
  assert.ok(readFileSync(file).length > 10_000);
});

test('the end of a conversation starts a scan, but never the first one', async () => {
  const unscanned = sampleProject();
  assert.equal(hook(unscanned, 'end', 'SessionEnd'), undefined);
  sample.converse('One more').prompt('Tidy the imports').reply('Done.').save(sample.transcripts);
  const known = readScanState(sample.open()).conversations;
  assert.equal(hook(sample, 'end', 'SessionEnd'), undefined);
  await eventually(() => assert.equal(readScanState(sample.open()).conversations, known + 1));
  assert.equal(existsSync(unscanned.open().store.root), false);
});

test('what an agent loads by itself is left out of its start briefing', async () => {
  const project = await projectWith([
    lesson('a', { rule: 'Use `make fmt` on snake_case_.' }),
    lesson('b', { rule: 'Quote globs.' }),
  ]);
  project.write('AGENTS.md', '- Quote globs.\n');
  project.write('CLAUDE.md', '- Use `make fmt` on snake_case\\_.\n');
  const lines = (agent) =>
    hook(project, agent, 'SessionStart', {}, ['--agent', agent]).additionalContext.split('\n').slice(1);
  assert.deepEqual(lines('claude-code'), ['> Quote globs. (3 conversations)']);
  assert.deepEqual(lines('codex'), ['> Use `make fmt` on snake_case\\_. (3 conversations)']);
});

test('a call that names no conversation is answered each time, and is no delivery', async () => {
  const project = await projectWith([lesson('mind the gap')]);
  assert.match(hook(project, undefined, 'SessionStart').additionalContext, /mind the gap/);
  assert.match(hook(project, undefined, 'SessionStart').additionalContext, /mind the gap/);
  assert.deepEqual(readDeliveries(project.open()), []);
});

test("a sandbox's lesson reaches only its own agent's hooks", async () => {
  const project = await projectWith([lesson('no network', { scope: 'sandbox', agents: ['codex'] })]);
  const prompt = { prompt: 'Use the network' };
  assert.equal(hook(project, 'a', 'SessionStart'), undefined);
  assert.equal(hook(project, 'a', 'UserPromptSubmit', prompt), undefined);
  assert.match(hook(project, 'b', 'SessionStart', {}, ['--agent', 'codex']).additionalContext, /no network/);
  assert.match(hook(project, 'c', 'UserPromptSubmit', { ...prompt, turn_id: '1' }).additionalContext, /no network/);
});

test('a store elsewhere is found by its record or by --store', () => {
  const project = sampleProject();
  const store = scratchFolder();
  project.json('scan', '--store', store);
  assert.match(hook(project, 'a', 'SessionStart').additionalContext, /uv run/);
  assert.match(hook(scratchProject(), 'b', 'SessionStart', {}, [`--store=${store}`]).additionalContext, /uv run/);
  const input = JSON.stringify({ session_id: 'c', hook_event_name: 'SessionStart' });
  assert.match(project.cli(['--store', store, 'hook'], { input }).stdout, /uv run/);
});

test('bad input, a missing store and a damaged index are silent, and logged', async () => {
  const project = scratchProject();
  for (const input of ['', '{"prompt": "hunter2', '[]', 'null']) {
    const { status, stdout, stderr } = project.cli(['hook'], { input });
    assert.deepEqual([status, stdout, stderr], [0, '', '']);
  }
  assert.equal(hook(project, 'a', 'SessionStart'), undefined);
  const { errors, lastCall } = hookHealth(project.open());
  assert.deepEqual(
    errors.map(({ message }) => message.replace(project.open().store.root, 'STORE')),
    [
      "The hook's input is empty.",
      "The hook's input is not valid JSON.",
      'The hook\'s input has no "hook_event_name".',
      'The hook\'s input has no "hook_event_name".',
      'There is no advice at STORE. Scan the project first.',
    ],
  );
  assert.equal(lastCall.event, 'SessionStart');

  const damaged = await projectWith([lesson('a')]);
  damaged.open().store.writeText('advice/index.json', '{"format":1,"advice":[{"id"');
  assert.equal(hook(damaged, 'a', 'SessionStart'), undefined);
  assert.match(hookHealth(damaged.open()).errors[0].message, /index\.json is damaged/);

  const newer = await projectWith([lesson('a')]);
  newer.open().store.writeText('store.json', '{ "format": 999 }');
  assert.equal(hook(newer, 'a', 'SessionStart'), undefined);
  assert.match(hookHealth(newer.open()).errors[0].message, /newer Forge/);
  assert.deepEqual(newer.open().store.list('advice'), ['advice/index.json']);
});

test('paths are made relative through a link, and a patch gives each file its added lines', NEEDS_LINKS, () => {
  const link = join(scratchFolder(), 'link');
  symlinkSync(sample.root, link);
  const call = (fields) =>
    callOf(parseHookInput(JSON.stringify({ session_id: 's', hook_event_name: 'PreToolUse', ...fields })), sample.root);
  assert.deepEqual(
    call({ cwd: link, tool_name: 'Write', tool_input: { file_path: join(link, 'new/a.py') } }).call.paths,
    ['new/a.py'],
  );
  const command =
    '*** Begin Patch\n*** Update File: a.py\n@@\n-old\n+new\n*** Add File: ../b.py\n+one\n+two\n*** End Patch';
  assert.deepEqual(
    [...call({ cwd: join(sample.root, 'web'), tool_name: 'apply_patch', tool_input: { command } }).added],
    [
      ['web/a.py', 'new'],
      ['b.py', 'one\ntwo'],
    ],
  );
});

test('a tool event of any shape gives a well-formed call', () => {
  const value = fc.jsonValue({ maxDepth: 2 });
  const names = ['command', 'file_path', 'edits', 'new_string', 'content', 'skill'];
  const fields = fc.record({
    tool_name: fc.oneof(fc.constantFrom('Bash', 'Edit', 'apply_patch', 'constructor'), value),
    tool_input: fc.oneof(fc.dictionary(fc.constantFrom(...names), value), value),
    tool_response: value,
    tool_result: value,
    tool_output: value,
    workspace_roots: value,
    error: value,
  });
  const callers = fc.constantFrom(
    ...HOOK_CLIENTS.map(({ agent, events }) => [
      agent,
      Object.keys(events).find((event) => events[event] === 'result'),
    ]),
  );
  fc.assert(
    fc.property(fields, callers, (each, [agent, hook_event_name]) => {
      const input = parseHookInput(JSON.stringify({ session_id: 's', hook_event_name, ...each }), agent);
      const { call } = callOf(input, sample.root);
      assert.ok(
        [call.tool, call.action, call.input, call.output, ...call.paths].every((part) => typeof part === 'string'),
      );
    }),
    { seed: 6, numRuns: 300 },
  );
});

test("the hook's bundle holds no schema library", () => {
  const holding = programsHolding('ZodError');
  assert.deepEqual([holding.includes('commands.js'), holding.includes('hook-main.js')], [true, false]);
});
