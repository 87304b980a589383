import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { AGENT_COMMANDS } from '../../../src/core/analyst/agent-commands';
import { commandModel } from '../../../src/core/analyst/command-model';
import { fakeAgent, printing } from '../../support/fake-agent';
import { scratchFolder } from '../../support/scratch';
import { IS_WINDOWS } from '../../support/systems';

const OLD_CLAUDE = '-p, --print  --output-format <format>  --tools <tools...>  --strict-mcp-config  --settings <file>';
const CLAUDE = `${OLD_CLAUDE} --safe-mode --no-session-persistence`;
const CODEX =
  '--json -s, --sandbox <MODE> --skip-git-repo-check --ephemeral --ignore-user-config -c, --config <key=value>';
const RESULT = { type: 'result', subtype: 'success', result: '{}', usage: { input_tokens: 30, output_tokens: 4 } };
const PROMPT = 'Why did "make $TARGET" fail?';

/** The PATH is an empty folder, so that no test can start a real agent. */
function complete(provider, command, { model = '', signal = new AbortController().signal } = {}) {
  const home = scratchFolder();
  return commandModel({ provider, command, model }, { PATH: home, HOME: home }).complete(PROMPT, signal);
}

test('claude runs without tools, hooks or a transcript, in a folder of its own, and reads the prompt as input', async () => {
  const agent = fakeAgent(CLAUDE, printing(RESULT));
  assert.deepEqual(await complete('claude', agent.command, { model: 'small' }), { text: '{}', tokens: 34 });
  const { folder, args, ...call } = agent.call();
  assert.equal(
    args.join('|'),
    '--print|--output-format|json|--tools||--strict-mcp-config|--safe-mode|--no-session-persistence|--settings|settings.json|--model=small',
  );
  assert.deepEqual(call, { input: PROMPT, files: { 'settings.json': '{"disableAllHooks":true}' } });
  assert.equal(existsSync(folder), false);
});

test('an older claude gets only the options it knows, and one that cannot drop its tools is not asked', async () => {
  const old = fakeAgent(OLD_CLAUDE, printing([{ type: 'system' }, RESULT]));
  assert.equal((await complete('claude', old.command)).text, '{}');
  assert.ok(!old.call().args.includes('--safe-mode'));
  const ancient = fakeAgent('--print --output-format --tools-file', printing(RESULT));
  await assert.rejects(complete('claude', ancient.command), {
    code: 'not_started',
    message: /lacks the option --tools,/,
  });
  assert.throws(ancient.call, { code: 'ENOENT' });
});

test('codex runs read-only, without a shell or a transcript, and its last message is the answer', async () => {
  const said = (text) => ({ type: 'item.completed', item: { type: 'agent_message', text } });
  const done = { type: 'turn.completed', usage: { input_tokens: 50, cached_input_tokens: 40, output_tokens: 5 } };
  const agent = fakeAgent(CODEX, printing({ type: 'error', message: 'Reconnecting' }, said('Hm.'), said('{}'), done));
  assert.deepEqual(await complete('codex', agent.command), { text: '{}', tokens: 55 });
  const { args, input } = agent.call();
  assert.match(
    args.join(' '),
    /^exec --json --sandbox read-only .*--ephemeral --ignore-user-config .*shell_tool=false .*hooks=false/,
  );
  assert.equal(input, PROMPT);
});

for (const [name, provider, script, message] of [
  [
    'an error under "success"',
    'claude',
    printing({ ...RESULT, is_error: true, result: 'Limit reached' }),
    /failed: Limit reached$/,
  ],
  [
    'a failed turn',
    'codex',
    printing({ type: 'turn.failed', error: { message: 'Not logged in' } }),
    /failed: Not logged in$/,
  ],
  ['a crash', 'claude', 'console.error("starting\\nno such model"); process.exitCode = 3', /failed: no such model$/],
  ['silence', 'codex', '', /it printed no answer$/],
  ['a flood', 'claude', 'setInterval(() => process.stdout.write("x".repeat(1e5)), 1)', /far more than an answer$/],
] as const) {
  test(`${name} is reported with its cause`, () =>
    assert.rejects(complete(provider, fakeAgent(`${CLAUDE} ${CODEX}`, script).command), { message }));
}

test('a missing command names the setting', () =>
  assert.rejects(complete('codex', ''), {
    code: 'not_started',
    message: /^codex was not found.*forge\.analyst\.command$/,
  }));

test('stopping ends the command and what it started', { timeout: 20_000 }, async () => {
  const cancellation = new AbortController();
  const address = join(IS_WINDOWS ? '\\\\?\\pipe' : '', scratchFolder(), 'alive');
  // The grandchild holds a connection for as long as it lives.
  const server = createServer().listen(address).unref();
  const ended = new Promise((resolve) =>
    server.on('connection', (socket) => {
      socket.on('close', resolve).resume();
      cancellation.abort();
    }),
  );
  const holder = JSON.stringify(`require('node:net').connect(${JSON.stringify(address)})`);
  const agent = fakeAgent(CLAUDE, `require('node:child_process').spawn(process.execPath, ['-e', ${holder}])`);
  await assert.rejects(complete('claude', agent.command, { signal: cancellation.signal }), { name: 'AbortError' });
  await ended;
});

test('an answer is found among any other lines of output', () => {
  const noise = fc.array(fc.oneof(fc.string(), fc.json()), { maxLength: 4 });
  const property = fc.property(noise, noise, fc.string(), (before, after, text) => {
    const read = (provider, record) =>
      AGENT_COMMANDS[provider].read([...before, JSON.stringify(record), ...after].join('\n'));
    assert.equal(read('claude', { ...RESULT, result: text }).text, text);
    assert.equal(read('codex', { type: 'item.completed', item: { type: 'agent_message', text } }).text, text);
  });
  fc.assert(property, { seed: 5 });
});
