import assert from 'node:assert/strict';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { scratchProject, writeFile } from '../../support/scratch';
import { claude, codex, ingest, jsonl, opencode, pi, second } from './support';

const slug = (root) => root.replace(/[^a-z0-9]/gi, '-');

/**
 * For each agent: where it keeps a session, the records of an empty one and those that a conversation adds, and
 * words to rename. `blank` leaves nothing to read, and `callless` only the words.
 */
const AGENTS = {
  'claude-code': ({ root }, c = claude('s', root)) => ({
    file: `.claude/projects/${slug(root)}/s.jsonl`,
    empty: [
      { type: 'permission-mode', sessionId: 's' },
      c.record({ type: 'progress', toolUseID: 'hook', data: { command: 'run the hook' } }),
      c.record({ type: 'new-banner', content: 'Welcome to the new version' }),
      c.user('<local-command-stdout>Bye for now!</local-command-stdout>'),
    ],
    said: [c.user('hi'), c.say('Building'), ...c.bash('a', 'make')],
    blank: [['user', 'assistant'], ['message'], ['type'], ['user', 'assistant', 'cwd'], ['cwd']],
    callless: [['tool_use'], ['assistant']],
  }),
  codex: ({ root }, x = codex()) => ({
    file: '.codex/sessions/s.jsonl',
    empty: [
      x.meta('s', root, { git: { commit_hash: 'a'.repeat(40) } }),
      x.item({ type: 'additional_tools', tools: [{ description: 'Runs a shell command', cmd: 'string' }] }),
      x.event({ type: 'thread_name_updated', thread_name: 'A new thread name' }),
      x.message('developer', 'You are an agent'),
    ],
    said: [...x.prompt('hi'), ...x.exec('a', 'make')],
    blank: [['response_item', 'event_msg'], ['payload'], ['cwd']],
    callless: [['function_call', 'function_call_output']],
  }),
  'copilot-cli': ({ root }) => ({
    file: '.copilot/session-state/s/events.jsonl',
    empty: [
      { type: 'session.start', data: { sessionId: 's', context: { cwd: root } } },
      ...[1, 2].map(() => ({ type: 'session.info', data: { message: 'Signed in as somebody' } })),
    ],
    said: [
      { type: 'user.message', data: { content: 'hi' } },
      { type: 'tool.execution_start', data: { toolCallId: 'a', toolName: 'bash' } },
    ],
    blank: [['user.message', 'tool.execution_start'], ['data']],
    callless: [['tool.execution_start']],
  }),
  'copilot-chat': ({ root }) => ({
    file: '.config/Code/User/workspaceStorage/w/chatSessions/s.jsonl',
    beside: ['../workspace.json', JSON.stringify({ folder: pathToFileURL(root).href })],
    empty: [{ kind: 0, v: { sessionId: 's', requests: [], inputState: { text: 'a draft not sent' } } }],
    said: ['hi', 'again'].map((text) => ({ kind: 2, k: ['requests'], v: [{ requestId: text, message: { text } }] })),
    blank: [['requests'], ['message']],
    callless: [],
  }),
  gemini: ({ root }) => ({
    file: '.gemini/tmp/w/chats/s.json',
    beside: ['../.project_root', root],
    empty: [{ id: 'i', type: 'info', content: 'An update is available' }],
    said: [
      { id: 'u', type: 'user', timestamp: second(1), content: 'hi' },
      { id: 'g', type: 'gemini', content: 'Building', toolCalls: [{ id: 'a', name: 'run_shell_command', args: {} }] },
    ],
    text: (messages) => JSON.stringify({ sessionId: 's', projectHash: 'h', messages }),
    blank: [['messages'], ['user', 'gemini', 'toolCalls'], ['sessionId'], ['type']],
    callless: [['toolCalls']],
  }),
  cursor: ({ root }) => ({
    file: `.cursor/projects/${slug(root)}/agent-transcripts/s/s.jsonl`,
    empty: [],
    said: ['user', 'assistant'].map((role) => ({ role, message: { content: [{ type: 'text', text: 'hi' }] } })),
    blank: [['role'], ['content']],
    callless: [],
  }),
  opencode: ({ root }, o = opencode()) => ({
    file: 'exports/s.json',
    isNamed: true,
    empty: [],
    said: [o.user([o.text('hi')]), o.reply([o.bash('make', 0, '')])],
    text: (messages) => JSON.stringify(o.session('ses_a', messages, { directory: root })),
    blank: [['messages'], ['parts'], ['info'], ['text', 'tool']],
    callless: [['tool']],
  }),
  pi: ({ root }, p = pi()) => ({
    file: '.pi/agent/sessions/w/s.jsonl',
    empty: [p.header('s', root), p.message({ role: 'system', content: 'You are an agent' }), { type: 'model_change' }],
    said: [p.message({ role: 'user', content: 'hi' }), ...p.call('a', 'bash', { command: 'make' }, '')],
    blank: [['message'], ['session'], ['content']],
    callless: [['toolCall']],
  }),
};

function setUp(agent, isEmpty, renamed = []) {
  const project = scratchProject();
  const { file, beside, isNamed, empty, said, text = jsonl } = AGENTS[agent](project);
  const path = join(project.home, file);
  const content = text(isEmpty ? empty : [...empty, ...said]);
  writeFile(
    path,
    renamed.reduce((each, word) => each.replaceAll(`"${word}"`, `"x${word.length}"`), content),
  );
  if (beside) writeFile(join(dirname(path), beside[0]), beside[1]);
  const scan = async () => {
    const { all, skipped, changed } = await ingest(project, isNamed && [dirname(path)]);
    return { found: [all.length, skipped.map(({ file }) => file)], changed };
  };
  return { project, path, scan };
}

for (const [agent, describe] of Object.entries(AGENTS)) {
  test(`${agent}: renamed records are reported on every scan, and an empty session never`, async () => {
    assert.deepEqual((await setUp(agent, true).scan()).found, [0, []]);
    assert.deepEqual((await setUp(agent, false).scan()).found, [1, []]);
    const { blank, callless } = describe({ root: '/work/app' });
    for (const renamed of [...blank, ...callless]) {
      const { path, scan } = setUp(agent, false, renamed);
      const found = [callless.includes(renamed) ? 1 : 0, [path]];
      assert.deepEqual((await scan()).found, found, renamed.join());
      assert.deepEqual(await scan(), { found, changed: [] }, renamed.join());
    }
  });
}

test('scan, status and inspect give the reason, until the file can be read', () => {
  const { project, path } = setUp('codex', false, ['response_item', 'event_msg']);
  const reason = 'its messages could not be read. The agent may have changed its format; look for an update of Forge';
  assert.deepEqual(project.json('scan').skipped, [{ file: path, reason }]);
  assert.deepEqual(project.json('status').skipped, [{ file: path, reason }]);
  const { status, stderr } = project.cli(['inspect', path]);
  assert.deepEqual([status, stderr], [1, `Skipped ${path}: ${reason}\n`]);
  const { empty, said } = AGENTS.codex(project);
  writeFile(path, jsonl([...empty, ...said]));
  const { conversations, skipped } = project.json('scan');
  assert.deepEqual([conversations, skipped], [1, []]);
});

test('another project’s renamed records, and a first message that is still being written, are no alarm', async () => {
  const { project, path, scan } = setUp('codex', false, ['response_item', 'event_msg']);
  assert.deepEqual((await ingest(scratchProject({ home: project.home }))).skipped, []);
  const { empty, said } = AGENTS.codex(project);
  writeFile(path, jsonl([...empty, said[0]]).slice(0, -20));
  assert.deepEqual((await scan()).found, [0, []]);
});
