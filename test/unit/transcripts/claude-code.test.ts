import assert from 'node:assert/strict';
import { test } from 'node:test';
import { claude, jsonl, outline, read, second } from './support';

const REJECTED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

test('only what a person typed is a prompt', async () => {
  const c = claude('s');
  const conversation = await read([
    c.user('<local-command-caveat>Caveat</local-command-caveat>', { isMeta: true }),
    c.user('<command-name>/model</command-name>\n<command-args>fast</command-args>'),
    c.user('<local-command-stdout>Set</local-command-stdout>'),
    c.user([
      { type: 'text', text: '<system-reminder>\nnever closed' },
      { type: 'text', text: '<ide_selection>lines</ide_selection>Fix the build' },
    ]),
    c.user('<task-notification>done</task-notification>'),
    c.user('Summary', { isCompactSummary: true }),
    c.user('Implement the following plan:\n\n# Plan: Speed'),
    c.user('Wake up', { promptSource: 'system' }),
    c.user('<bash-input>make</bash-input>'),
    c.user('<bash-stdout>ok</bash-stdout>'),
    c.user([{ type: 'text', text: '[Request interrupted by user]' }]),
    c.user('<div> is unclosed here'),
  ]);
  assert.deepEqual(outline(conversation), [
    'command: /model fast',
    'typed: Fix the build',
    'task: Implement the following plan:\n\n# Plan: Speed',
    'task: Wake up',
    'command: !make',
    'interruption',
    'typed: <div> is unclosed here',
  ]);
  assert.equal(conversation.title, 'Fix the build');
});

test('rejections, answers and queued messages are prompts with the time of their record', async () => {
  const c = claude('s');
  const enqueue = (content, at) => ({ type: 'queue-operation', operation: 'enqueue', timestamp: second(at), content });
  const questions = [{ options: [{ label: 'Red' }] }, { options: [{ label: 'Big' }] }];
  const { events } = await read([
    c.bash('a', 'npm i', `${REJECTED} the user said:\nuse pnpm\n\nNote: The user's next message may…`, { error: true }),
    c.use('b', 'AskUserQuestion', {}),
    c.result('b', 'User has answered your questions', {
      copy: { questions, answers: { colour: 'Red', size: 'tiny' } },
    }),
    enqueue('and lint', 4),
    c.attach({ type: 'queued_command', prompt: 'and lint', commandMode: 'prompt' }),
    c.attach({ type: 'queued_command', prompt: '<task-notification/>', commandMode: 'task-notification' }),
    enqueue('never delivered', 30),
  ]);
  assert.deepEqual(
    events.filter(({ type }) => type === 'prompt').map(({ via, text, at }) => [via, text, at]),
    [
      ['rejection', 'use pnpm', second(2)],
      ['answer', 'tiny', second(4)],
      ['queued', 'and lint', second(5)],
      ['queued', 'never delivered', second(30)],
    ],
  );
});

test('each kind of result has its status, and only real failures are counted', async () => {
  const c = claude('s');
  const error = { error: true };
  const early = c.bash('f', 'make late', 'Exit code 3\nearly', error).reverse();
  const conversation = await read([
    early,
    c.bash('a', 'make', 'Exit code 2\nno rule', error),
    c.bash('b', 'make | tail', '\x1b[31mno rule\x1b[0m'),
    c.bash('c', 'ls', '<tool_use_error>Sibling tool call errored</tool_use_error>', error),
    c.bash('d', 'rm x', REJECTED, error),
    c.bash('e', 'curl x', 'This command requires approval', error),
    c.use('g', 'Read', { file_path: '/work/app/src/a.ts' }),
    c.result('g', 'source '.repeat(100)),
    c.use('h', 'Bash', { command: 'sleep 9' }),
  ]);
  assert.deepEqual(outline(conversation), [
    'shell make late: failed 3 <early>',
    'shell make: failed 2 <no rule>',
    'shell make | tail: ok <no rule>',
    'shell ls: cancelled',
    'shell rm x: rejected',
    'shell curl x: denied <This command requires approval>',
    'read src/a.ts: ok',
    'shell sleep 9: unknown',
  ]);
  assert.deepEqual([conversation.toolCalls, conversation.failures], [8, 2]);
});

test('skills are offered and loaded, and a hook gives advice', async () => {
  const c = claude('s');
  const conversation = await read([
    c.attach({ type: 'skill_listing', content: '- deploy: Ships it\n- team:review: Reads it' }),
    c.attach({ type: 'hook_additional_context', content: ['Tests run with pnpm.'] }),
    c.user('<command-message>deploy</command-message>\n<command-name>/deploy</command-name>'),
    c.user('Base directory for this skill: x', { isMeta: true }),
    c.use('a', 'Skill', { skill: 'team:review' }),
    c.result('a', 'Launching skill: team:review'),
    c.user('Base directory for this skill: y', { isMeta: true }),
    c.use('b', 'Skill', { skill: 'commit' }),
    c.result('b', '<tool_use_error>Unknown skill: commit</tool_use_error>', { error: true }),
  ]);
  assert.deepEqual(outline(conversation), [
    'skills-offered: deploy,team:review',
    'advice: Tests run with pnpm.',
    'command: /deploy',
    'skill-loaded by person: deploy',
    'skill team:review: ok',
    'skill-loaded by agent: team:review',
    'skill commit: failed <Unknown skill: commit>',
  ]);
});

test('the summary has the title, commits, changed files and usage counted once a reply', async () => {
  const c = claude('s');
  const usage = (output_tokens) => ({
    input_tokens: 5,
    cache_creation_input_tokens: 10,
    cache_read_input_tokens: 100,
    output_tokens,
  });
  const {
    title,
    commits,
    changedFiles,
    usage: total,
    models,
    branch,
  } = await read([
    c.say('Editing', { id: 'm', usage: usage(1) }),
    c.use(
      'a',
      'Edit',
      { file_path: '/work/app/b.ts', old_string: 'x', new_string: 'y' },
      { id: 'm', usage: usage(40) },
    ),
    c.result('a', 'Updated'),
    c.use('b', 'Write', { file_path: '/tmp/notes' }),
    c.result('b', 'Written'),
    c.use('c', 'Edit', { file_path: '/work/app/failed.ts' }),
    c.result('c', 'String to replace not found', { error: true }),
    c.bash('d', 'git commit -m "One"', '[main (root-commit) 1a2b3c4] One\n 1 file changed'),
    c.bash('e', `git commit -qm "$(cat <<'EOF'\nTwo\n\nBody\nEOF\n)"`),
    c.bash('f', 'git commit -m Three | tail', 'nothing to commit, working tree clean'),
    c.bash('g', 'grep -r "git commit" docs'),
    { type: 'custom-title', customTitle: 'Mine', sessionId: 's' },
    { type: 'ai-title', aiTitle: 'Generated', sessionId: 's' },
  ]);
  assert.deepEqual(
    { title, commits: commits.map(({ hash, subject }) => [hash, subject]), changedFiles, total, models, branch },
    {
      title: 'Mine',
      commits: [
        ['1a2b3c4', 'One'],
        [undefined, 'Two'],
      ],
      changedFiles: ['b.ts'],
      total: { inputTokens: 15, cachedTokens: 100, outputTokens: 40 },
      models: ['model-1'],
      branch: 'main',
    },
  );
});

test('Windows paths become relative, whatever the case of the drive', async () => {
  const c = claude('s', 'c:\\Users\\Zoë\\my app');
  const { events, root } = await read([
    c.use('a', 'Edit', { file_path: 'C:\\Users\\Zoë\\My App\\src\\a.ts' }),
    c.use('b', 'Read', { file_path: '..\\b.ts' }, { cwd: 'C:\\Users\\Zoë\\my app\\src' }),
  ]);
  assert.equal(root, 'C:/Users/Zoë/my app');
  assert.deepEqual(
    events.map(({ paths, cwd }) => [paths, cwd]),
    [
      [['src/a.ts'], undefined],
      [['b.ts'], 'src'],
    ],
  );
});

test('cutting lines before parsing them changes nothing', async () => {
  const c = claude('s');
  const tricky = `"}]},"uuid":"x","toolUseResult":{"type":"progress" ${'é'.repeat(300)}`;
  const prompt = c.user(tricky);
  const thinking = c.assistant({ type: 'thinking', thinking: tricky });
  const both = c.assistant({ type: 'thinking', thinking: 'hm' });
  both.message.content.push({ type: 'tool_use', id: 'a', name: 'Read', input: { file_path: 'a' } });
  const withText = c.result('a', tricky);
  withText.message.content.push({ type: 'text', text: 'wait, stop' });
  const text = jsonl([
    prompt,
    thinking,
    both,
    withText,
    c.record({ type: 'progress' }),
    ...c.bash('b', 'make', tricky),
  ]);
  const cut = await read(text);
  assert.deepEqual(outline(cut), [
    `typed: ${tricky}`,
    'read a: ok',
    'queued: wait, stop',
    `shell make: ok <${tricky}>`,
  ]);
  // A line that does not end in a brace is never cut.
  assert.deepEqual((await read(text.replaceAll('\n', ' \n'))).events, cut.events);
});

test("a call that one of Forge's guards stopped did not fail, unlike a command that prints the same words", async () => {
  const c = claude('s');
  const reason = 'Forge guards against this call, because of this note:\n> Pass `--offline`.';
  const conversation = await read([
    c.bash('a', './check.sh', reason, { error: true }),
    c.bash('b', 'grep -r guards log', `Exit code 2\n${reason.split('\n')[0]}`, { error: true }),
  ]);
  assert.deepEqual(
    conversation.events.map(({ status, output }) => [status, output !== '']),
    [
      ['denied', false],
      ['failed', true],
    ],
  );
});
