import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { sha256 } from '../../../src/core/base/hash';
import { scratchProject, writeFile } from '../../support/scratch';
import { ingest, jsonl, outline, read, second } from './support';

const cliEvents = (...events) =>
  events.map(([type, data], index) => ({ type, data, id: `e${index}`, timestamp: second(index) }));
const cliCall = (toolCallId, toolName, input, content) => [
  ['tool.execution_start', { toolCallId, toolName, arguments: input }],
  ['tool.execution_complete', { toolCallId, success: true, result: { content } }],
];
const request = (requestId, text, more = {}) => ({
  requestId,
  message: { text },
  timestamp: Date.parse(second(1)),
  response: [],
  ...more,
});
const terminal = (original, more = {}, isConfirmed = { type: 1 }) => ({
  kind: 'toolInvocationSerialized',
  toolId: 'run_in_terminal',
  toolCallId: `part ${original}`,
  isConfirmed,
  toolSpecificData: { kind: 'terminal', commandLine: { original }, ...more },
});
const cursorTurn = (role, ...content) => ({ role, message: { content } });

test('Copilot CLI: exit codes come from the note after the output, and polls join their command', async () => {
  const conversation = await read(
    cliEvents(
      ['session.start', { sessionId: 's', context: { cwd: '/work/app', branch: 'dev' } }],
      ['user.message', { content: 'test it', transformedContent: '<time/> test it' }],
      ...cliCall('a', 'bash', { command: 'make' }, 'no rule\n<shellId: 1 completed with exit code 2>'),
      ...cliCall(
        'b',
        'bash',
        { command: 'make slow' },
        'one\n<command with shellId: 2 is still running after 30 seconds.>',
      ),
      ...cliCall('c', 'read_bash', { shellId: '2' }, 'two\n<exited with exit code 0>'),
      ['tool.execution_start', { toolCallId: 'd', toolName: 'edit', arguments: { path: '/work/app/a.c' } }],
      [
        'permission.completed',
        { toolCallId: 'd', result: { kind: 'denied-interactively-by-user', feedback: 'not that file' } },
      ],
      ['tool.execution_complete', { toolCallId: 'd', success: false, error: { message: 'rejected' } }],
      [
        'session.shutdown',
        { modelMetrics: { m: { usage: { inputTokens: 30, cacheReadTokens: 10, outputTokens: 2 } } } },
      ],
    ),
  );
  assert.deepEqual(outline(conversation), [
    'typed: test it',
    'shell make: failed 2 <no rule>',
    'shell make slow: ok <one\ntwo>',
    'edit a.c: rejected',
    'rejection: not that file',
  ]);
  assert.deepEqual(
    [conversation.agent, conversation.branch, conversation.usage.inputTokens],
    ['copilot-cli', 'dev', 20],
  );
});

test('Copilot Chat: the log is replayed, and a request that was replaced is kept', async () => {
  const result = {
    metadata: {
      toolCallRounds: [
        { response: 'Building', toolCalls: [{ id: 'c1', name: 'run_in_terminal', arguments: '{"command":"make"}' }] },
      ],
      toolCallResults: { c1: { content: [{ value: { node: { children: [{ text: 'no ' }, { text: 'rule' }] } } }] } },
    },
  };
  const conversation = await read([
    { kind: 0, v: { sessionId: 's', requests: [] } },
    { kind: 2, k: ['requests'], v: [request('r1', 'biuld')] },
    { kind: 2, k: ['requests'], i: 0, v: [request('r2', 'build')] },
    { kind: 2, k: ['requests', 0, 'response'], v: [terminal('make', { terminalCommandState: { exitCode: 2 } })] },
    { kind: 1, k: ['requests', 0, 'result'], v: result },
    { kind: 1, k: ['__proto__', 'polluted'], v: true },
    { kind: 1, k: ['constructor', 'prototype', 'polluted'], v: true },
    {
      kind: 2,
      k: ['requests'],
      v: [request('r3', '@agent Continue', { confirmation: 'Continue' }), { requestId: 'damaged' }],
    },
    { kind: 2, k: ['requests', 1, 'response'], v: [{ value: 'Cleaning' }, terminal('rm -r out', {}, { type: 5 })] },
    { kind: 1, k: ['requests', 1, 'modelState'], v: { value: 2 } },
  ]);
  assert.deepEqual(outline(conversation), [
    'typed: biuld',
    'typed: build',
    'reply: Building',
    'shell make: failed 2 <no rule>',
    'reply: Cleaning',
    'shell rm -r out: rejected',
    'interruption',
  ]);
  assert.deepEqual([conversation.agent, conversation.skippedLines, {}.polluted], ['copilot-chat', 3, undefined]);
});

test('Gemini CLI: the document and the log give the same events, with the root found from its hash', async () => {
  const header = { sessionId: 's', projectHash: sha256('/work/app'), startTime: second(0) };
  const call = (id, name, args, status, response) => ({
    id,
    name,
    args,
    status,
    result: [{ functionResponse: { response } }],
  });
  const toolCalls = [
    call('a', 'run_shell_command', { command: 'make' }, 'success', {
      output: 'Command: make\nOutput: no rule\nError: (none)\nExit Code: 2\nSignal: (none)',
    }),
    call('b', 'replace', { file_path: '/work/app/src/a.c' }, 'cancelled', {
      error: '[Operation Cancelled] Reason: User denied execution.',
    }),
    call('c', 'activate_skill', { name: 'deploy' }, 'success', { output: 'ok' }),
  ];
  const messages = [
    { id: 'm1', timestamp: second(1), type: 'user', content: [{ text: 'build' }] },
    { id: 'm2', timestamp: second(2), type: 'gemini', content: 'Building', toolCalls },
  ];
  const log = await read([
    header,
    messages[0],
    { ...messages[1], toolCalls: [] },
    messages[1],
    { $rewindTo: 'm1' },
    { $set: { summary: 'A build' } },
  ]);
  assert.deepEqual(outline(log), [
    'typed: build',
    'reply: Building',
    'shell make: failed 2 <no rule>',
    'edit src/a.c: rejected',
    'skill deploy: ok',
    'skill-loaded by agent: deploy',
  ]);
  assert.deepEqual([log.agent, log.title, log.root], ['gemini', 'A build', '/work/app']);
  assert.deepEqual((await read(JSON.stringify({ ...header, messages }, null, 2), 'session.json')).events, log.events);
});

test('Cursor: prompts are unwrapped and timed, and calls have no known outcome', async () => {
  const conversation = await read([
    cursorTurn('user', {
      type: 'text',
      text: '<timestamp>Tuesday, Jun 2, 2026, 9:15 AM (UTC-4)</timestamp>\n<user_query>\nadd a list\n</user_query>',
    }),
    cursorTurn(
      'assistant',
      { type: 'text', text: 'Adding\n\n[REDACTED]' },
      { type: 'tool_use', name: 'Write', input: { path: '/work/app/list.txt' } },
    ),
    { type: 'turn_ended' },
  ]);
  assert.deepEqual(outline(conversation), ['typed: add a list', 'reply: Adding', 'write list.txt: unknown']);
  assert.deepEqual([conversation.startedAt, conversation.changedFiles], ['2026-06-02T13:15:00.000Z', ['list.txt']]);
});

test('each agent’s transcripts are found in its own folder, and a namesake’s are left alone', async () => {
  const scratch = scratchProject({ name: 'my app' });
  const put = (path, content) => writeFile(join(scratch.home, path), content);
  for (const [id, root] of [
    ['ours', scratch.root],
    ['theirs', `${scratch.root}-old`],
  ]) {
    const start = ['session.start', { sessionId: `cli-${id}`, context: { cwd: root } }];
    put(`.copilot/session-state/${id}/events.jsonl`, jsonl(cliEvents(start, ['user.message', { content: id }])));
    const storage = `.config/Code/User/workspaceStorage/${id}`;
    put(`${storage}/workspace.json`, JSON.stringify({ folder: pathToFileURL(root).href }));
    put(
      `${storage}/chatSessions/a.json`,
      JSON.stringify({ sessionId: `chat-${id}`, requests: [request(`old-${id}`, 'stale')] }),
    );
    put(
      `${storage}/chatSessions/a.jsonl`,
      jsonl([{ kind: 0, v: { sessionId: `chat-${id}`, requests: [request(id, id)] } }]),
    );
    const messages = [{ id, type: 'user', content: id, timestamp: second(1) }];
    put(
      `.gemini/tmp/${sha256(root)}/chats/session-1.json`,
      JSON.stringify({ sessionId: `hashed-${id}`, projectHash: sha256(root), messages }),
    );
    put(`.gemini/tmp/${id}/.project_root`, root);
    put(`.gemini/tmp/${id}/chats/session-2.jsonl`, jsonl([{ sessionId: `named-${id}`, projectHash: '' }, ...messages]));
    const slug = root.replace(/^\//, '').replace(/[^a-z0-9]/gi, '-');
    put(
      `.cursor/projects/${slug}/agent-transcripts/${id}/cursor-${id}.jsonl`,
      jsonl([cursorTurn('user', { text: id })]),
    );
  }
  const { all, skipped } = await ingest(scratch);
  assert.deepEqual(skipped, []);
  assert.deepEqual(
    all.map((each) => `${each.id} ${outline(each)}`).sort(),
    ['chat', 'cli', 'cursor', 'hashed', 'named'].map((agent) => `${agent}-ours typed: ours`),
  );
});

test("Copilot CLI: a hook's guidance after a result hides no exit code, and is no output", async () => {
  const guidance = '\n\nTool "bash" succeeded. Additional guidance from postToolUse hooks:\nPass `-j1` to <make>';
  const conversation = await read(
    cliEvents(
      ['session.start', { sessionId: 's', context: { cwd: '/work/app' } }],
      ...cliCall('a', 'bash', { command: 'make' }, `no rule\n<shellId: 1 completed with exit code 2>${guidance}`),
    ),
  );
  assert.deepEqual(outline(conversation), ['shell make: failed 2 <no rule>']);
});
