import assert from 'node:assert/strict';
import { test } from 'node:test';
import { codex, exited, outline, read, running, second } from './support';

test('a message that is both an item and an event counts once, and injected text not at all', async () => {
  const x = codex();
  const advice = x.message('developer', 'Use pnpm.');
  advice.payload.internal_chat_message_metadata_passthrough = { content_item_kinds: ['hooks.additional_context'] };
  const conversation = await read([
    advice,
    x.meta('t'),
    x.message('developer', '<skills_instructions>\n- deploy: Ships (file: a/deploy/SKILL.md)\n</skills_instructions>'),
    x.message('user', '# AGENTS.md instructions for /work/app'),
    x.message('user', 'Text that some version injects without a tag'),
    x.prompt('# Context from my IDE setup:\n\n## My request for Codex:\nyes'),
    x.event({ type: 'agent_message', message: 'Done' }),
    x.message('assistant', 'Done'),
    x.prompt('yes'),
    x.message('user', '<skill>\n<name>deploy</name>\n</skill>'),
    x.event({ type: 'turn_aborted', reason: 'interrupted' }),
  ]);
  assert.deepEqual(outline(conversation), [
    'advice: Use pnpm.',
    'skills-offered: deploy',
    'typed: yes',
    'reply: Done',
    'typed: yes',
    'skill-loaded by person: deploy',
    'interruption',
  ]);
  assert.equal(conversation.events[2].at, second(7));
});

test('polls are joined to their command, which takes its exit code from them or from its end event', async () => {
  const x = codex();
  const poll = (id, process, output) => [
    x.call(id, 'write_stdin', { session_id: process, chars: '' }),
    x.output(id, output),
  ];
  const conversation = await read([
    x.meta('t'),
    x.call('a', 'exec_command', {
      cmd: 'make test',
      workdir: '/work/app/api',
      sandbox_permissions: 'require_escalated',
    }),
    x.output('a', running(7, 'building')),
    poll('p1', 7, running(7, 'testing')),
    poll('p2', 7, 'write_stdin failed: stdin is closed'),
    poll('p3', 7, exited(2, 'FAIL')),
    x.call('b', 'exec_command', { cmd: 'make lint' }),
    x.output('b', running(8, 'one')),
    x.event({ type: 'exec_command_end', call_id: 'b', command: [], aggregated_output: 'one\ntwo', exit_code: 1 }),
    poll('p4', 8, exited(1, 'two')),
  ]);
  assert.deepEqual(outline(conversation), [
    'shell make test: failed 2 <building\ntesting\nFAIL>',
    'other : denied <write_stdin failed: stdin is closed>',
    'shell make lint: failed 1 <one\ntwo>',
  ]);
  const [{ cwd, args, durationMs }] = conversation.events;
  assert.deepEqual({ cwd, args, durationMs }, { cwd: 'api', args: { sandbox: 'escalated' }, durationMs: 7000 });
});

test('the outcome is read from each tool’s own wording', async () => {
  const x = codex();
  const patch = (id, output) => [
    x.item({
      type: 'custom_tool_call',
      call_id: id,
      name: 'apply_patch',
      input: '*** Begin Patch\n*** Update File: a.go\n-x\n+y',
    }),
    x.item({ type: 'custom_tool_call_output', call_id: id, output }),
  ];
  const value = `Denied { output: ExecToolCallOutput { exit_code: 1, aggregated_output: StreamOutput { text: ${JSON.stringify('open "c": denied\n')}, truncated_after_lines: None } } }`;
  const conversation = await read([
    x.meta('t'),
    patch('a', '{"output":"Success.","metadata":{"exit_code":0}}'),
    patch('b', 'apply_patch verification failed: no such lines'),
    x.call('c', 'exec_command', { cmd: 'go build' }),
    x.output('c', `exec_command failed for \`go build\`: CreateProcess { message: ${JSON.stringify(value)} }`),
    x.call('d', 'exec_command', { cmd: 'git push' }),
    x.output('d', 'exec command rejected by user'),
    x.call('e', 'exec_command', { cmd: 'sleep 99' }),
    x.output('e', 'aborted by user after 3.0s'),
    x.exec('f', 'cat .agents/skills/deploy/SKILL.md', 0, 'Process exited with code 9'),
    x.item({
      type: 'custom_tool_call',
      call_id: 'g',
      name: 'exec',
      input: 'text(await tools.exec_command({cmd: "ls \\"x\\""}))',
    }),
    x.output('g', [
      { type: 'input_text', text: 'Script completed\nWall time 1 seconds\nOutput:\n{"exit_code":2,"output":"no x"}' },
    ]),
  ]);
  assert.deepEqual(outline(conversation), [
    'edit a.go: ok',
    'edit a.go: failed <apply_patch verification failed: no such lines>',
    'shell go build: failed 1 <open "c": denied>',
    'shell git push: rejected',
    'shell sleep 99: cancelled',
    'shell cat .agents/skills/deploy/SKILL.md: ok <Process exited with code 9>',
    'skill-loaded by agent: deploy',
    'shell ls "x": failed 2 <no x>',
  ]);
});

test('the earliest rollouts, which have no wrapper, events or times, keep every prompt', async () => {
  const bare = (record) => record.payload;
  const x = codex();
  const conversation = await read([
    { id: 'old', timestamp: second(0), instructions: null },
    { record_type: 'state' },
    bare(x.message('user', '<environment_context>\n<cwd>/work/app</cwd>\n</environment_context>')),
    bare(x.message('user', 'again')),
    bare(x.call('a', 'shell', { command: ['bash', '-lc', 'make all'] })),
    bare(x.output('a', '{"output":"no rule","metadata":{"exit_code":2}}')),
    bare(x.message('user', 'again')),
    { type: 'local_shell_call', call_id: 'b', action: { command: ['rg', 'a b'] } },
  ]);
  assert.deepEqual(outline(conversation), [
    'typed: again',
    'shell make all: failed 2 <no rule>',
    'typed: again',
    "shell rg 'a b': unknown",
  ]);
  assert.deepEqual([conversation.id, conversation.root], ['old', '/work/app']);
});

test('paginated rollouts are read from their completed items', async () => {
  const x = codex();
  const completed = (item) => x.event({ type: 'item_completed', item });
  const command = {
    type: 'CommandExecution',
    command: ['/bin/sh', '-c', 'ls x'],
    cwd: 'file:///work/app/my%20dir',
    aggregated_output: 'no x',
    exit_code: 2,
  };
  const conversation = await read([
    x.meta('t', '/work/app', { history_mode: 'paginated' }),
    x.message('user', 'hello'),
    completed({ type: 'UserMessage', content: [{ type: 'text', text: 'hello' }] }),
    x.call('a', 'exec_command', { cmd: 'ls x' }),
    completed({ ...command, id: 'a' }),
    x.output('a', exited(2, 'no x')),
    completed({ ...command, id: 'b' }),
    completed({ type: 'FileChange', id: 'c', changes: { '/work/app/a.go': {} }, status: 'declined' }),
  ]);
  assert.deepEqual(outline(conversation), [
    'typed: hello',
    'shell ls x: failed 2 <no x>',
    'shell ls x: failed 2 <no x>',
    'edit a.go: rejected',
  ]);
  assert.equal(conversation.events[2].cwd, 'my dir');
});

test('usage follows the running totals, also when a resumed thread starts them again', async () => {
  const x = codex();
  const total = (input_tokens, cached_input_tokens, output_tokens) =>
    x.event({
      type: 'token_count',
      info: { total_token_usage: { input_tokens, cached_input_tokens, output_tokens }, last_token_usage: {} },
    });
  const { usage } = await read([x.meta('t'), x.prompt('go'), total(100, 0, 5), total(300, 90, 9), total(50, 10, 1)]);
  assert.deepEqual(usage, { inputTokens: 250, cachedTokens: 100, outputTokens: 10 });
});
