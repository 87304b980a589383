import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratchProject, writeFile } from '../../support/scratch';
import { ingest, jsonl, opencode, outline, pi, read, second } from './support';

const readExport = (document) => read(JSON.stringify(document, null, 2), 'export.json');

test('OpenCode: each call’s outcome is read from its state', async () => {
  const o = opencode();
  const broken = (tool, input, error, more = {}) => o.tool(tool, input, { status: 'error', error, ...more });
  const stopped = (command, note) => o.bash(command, null, `so far\n\n<shell_metadata>\n${note}\n</shell_metadata>`);
  const patchText = '*** Begin Patch\n*** Update File: /work/app/a.go\n-x\n+y';
  const conversation = await readExport(
    o.session('ses_a', [
      o.reply([
        { type: 'reasoning', text: 'Let me think this through' },
        o.text('Building'),
        o.bash('make', 2, 'no rule'),
        o.bash('true', 0, '(no output)'),
        stopped('make slow', 'terminated after 5 ms'),
        stopped('make long', 'User aborted the command'),
        broken('apply_patch', { patchText }, 'no such lines'),
        broken('read', { filePath: 'b.go' }, 'Tool execution aborted'),
        broken('bash', { command: 'rm x' }, 'The user has specified a rule which prevents this. The rules: []'),
        broken('bash', { command: 'git push' }, 'The user rejected permission with the following feedback: not yet'),
        o.tool('invalid', { tool: 'compile', error: 'unavailable tool' }),
        o.tool('skill', { name: 'deploy' }),
        o.tool('bash', { command: 'make all' }, { status: 'running' }),
      ]),
    ]),
  );
  assert.deepEqual(outline(conversation), [
    'reply: Building',
    'shell make: failed 2 <no rule>',
    'shell true: ok',
    'shell make slow: failed <so far\nterminated after 5 ms>',
    'shell make long: cancelled <so far>',
    'edit a.go: failed <no such lines>',
    'read b.go: cancelled',
    'shell rm x: denied <The user has specified a rule which prevents this.>',
    'shell git push: rejected',
    'rejection: not yet',
    'other : failed <unavailable tool>',
    'skill deploy: ok',
    'skill-loaded by agent: deploy',
    'shell make all: unknown',
  ]);
  assert.deepEqual([conversation.agent, conversation.id, conversation.root], ['opencode', 'ses_a', '/work/app']);
});

test('OpenCode: prompts are what a person typed, and one damaged message costs only itself', async () => {
  const o = opencode();
  const questions = [{ options: [{ label: 'Postgres' }] }, { options: [{ label: 'Yes' }] }];
  const tokens = { input: 10, output: 3, reasoning: 2, cache: { read: 100, write: 5 } };
  const messages = [
    o.user([o.text('explain @a.go'), o.text('package main', { synthetic: true }), { type: 'file' }]),
    o.reply([o.tool('question', { questions }, { metadata: { answers: [['Postgres'], ['only on Fridays']] } })]),
    { info: { role: 'user' }, parts: [] },
    o.user([o.text('The following tool was executed by the user', { synthetic: true })]),
    o.reply([o.bash('ls nope', 2, 'no such file')]),
    o.reply([o.text('What happened so far')], { summary: true, tokens, modelID: 'model-1' }),
    o.reply([], { error: { name: 'APIError', data: { message: 'Slow down', statusCode: 429 } } }),
    o.reply([], { error: { name: 'MessageAbortedError' } }),
  ];
  const conversation = await readExport(o.session('ses_a', messages, { title: 'A tour' }));
  assert.deepEqual(outline(conversation), [
    'typed: explain @a.go',
    'other : ok',
    'answer: only on Fridays',
    'command: !ls nope',
    'interruption',
  ]);
  const { title, skippedLines, usageByModel, limits } = conversation;
  assert.deepEqual(
    [title, skippedLines, usageByModel, limits.map(({ kind }) => kind)],
    ['A tour', 1, { 'model-1': { inputTokens: 15, cachedTokens: 100, outputTokens: 5 } }, ['rate']],
  );
  const permission = [{ permission: 'question', pattern: '*', action: 'deny' }];
  const headless = await readExport(o.session('ses_b', messages.slice(0, 1), { permission }));
  assert.deepEqual(outline(headless), ['task: explain @a.go']);
});

test('a time is read in seconds as in milliseconds', async () => {
  const o = opencode();
  const message = o.user([o.text('hi')], { time: { created: Date.parse(second(5)) / 1000 } });
  assert.equal((await readExport(o.session('ses_a', [message]))).startedAt, second(5));
});

test('OpenCode: a fork and a subagent are one conversation with their origin', async () => {
  const project = scratchProject();
  const o = opencode();
  const start = [o.user([o.text('build')]), o.reply([o.bash('make', 2, 'no rule')])];
  for (const session of [
    o.session('ses_a', start),
    o.session('ses_b', [o.user([o.text('look')]), o.reply([o.bash('ls', 0, 'a')])], { parentID: 'ses_a' }),
    o.session('ses_c', [...start, o.reply([o.bash('make', 2, 'no rule')])]),
    o.session('ses_d', [o.user([o.text('build')])]),
  ])
    writeFile(join(project.home, 'exports', `${session.info.id}.json`), JSON.stringify(session));
  const failure = 'shell make: failed 2 <no rule>';
  assert.deepEqual((await ingest(project, [join(project.home, 'exports')])).all.map(outline), [
    ['typed: build', failure, '(ses_b) task: look', '(ses_b) shell ls: ok <a>', failure],
    ['typed: build'],
  ]);
});

test('OpenCode: a database that cannot be read is named with the cause, and only when there is one', () => {
  const project = scratchProject();
  writeFile(join(project.home, '.local/share/opencode/auth.json'), '{}');
  assert.deepEqual(project.json('scan').skipped, []);
  const file = writeFile(join(project.home, '.local/share/opencode/opencode.db'), 'not a database '.repeat(100));
  const cause = process.getBuiltinModule?.('node:sqlite')
    ? /the database cannot be read \(file is not a database\)/
    : /it is an SQLite database, and this runtime \(Node [\d.]+\) has no SQLite\. .* Node 22\.13 or later/;
  const { stdout, stderr } = project.cli(['scan', '--json']);
  const [skipped, ...others] = JSON.parse(stdout).skipped;
  assert.deepEqual([skipped.file, others, stderr], [file, [], '']);
  assert.match(skipped.reason, cause);
  assert.match(project.cli(['inspect', file]).stderr, cause);
});

test('Pi: prompts lose what was attached to them, and results their closing notes', async () => {
  const p = pi();
  const conversation = await read([
    p.header('s'),
    p.message({ role: 'system', content: 'You are a coding assistant' }),
    p.message({ role: 'user', content: '<skill name="deploy" location="/a">\nShip it\n</skill>\n\nto staging' }),
    p.message({ role: 'user', content: [{ type: 'text', text: '<file name="/a">\nx\n</file>\nexplain' }] }),
    p.call('a', 'bash', { command: 'make' }, 'no rule\n\nCommand exited with code 2', true),
    p.call('b', 'bash', { command: 'true' }, '(no output)'),
    p.call('c', 'bash', { command: 'sleep 9' }, 'Command aborted', true),
    p.call('d', 'edit', { path: 'a.go', edits: [{ oldText: 'x', newText: 'y' }] }, 'Could not find it', true),
    p.message({ role: 'assistant', content: [], stopReason: 'aborted', usage: { input: 7, cacheRead: 9, output: 1 } }),
    p.message({ role: 'bashExecution', command: 'ls' }),
    { type: 'session_info', id: 'n', timestamp: second(99), name: 'A release' },
  ]);
  assert.deepEqual(outline(conversation), [
    'typed: to staging',
    'skill-loaded by person: deploy',
    'typed: explain',
    'shell make: failed 2 <no rule>',
    'shell true: ok',
    'shell sleep 9: cancelled',
    'edit a.go: failed <Could not find it>',
    'interruption',
    'command: !ls',
  ]);
  assert.deepEqual(
    [conversation.agent, conversation.title, conversation.usage, conversation.events[6].args],
    ['pi', 'A release', { inputTokens: 7, cachedTokens: 9, outputTokens: 1 }, { old: 'x', new: 'y' }],
  );
});

test('Pi: this project’s sessions are found, and a result may come after a scan', async () => {
  const project = scratchProject();
  const p = pi();
  const [call, result] = p.call('a', 'bash', { command: 'make' }, 'no rule\n\nCommand exited with code 2', true);
  const write = (id, cwd) =>
    writeFile(join(project.home, `.pi/agent/sessions/--${id}--/1_${id}.jsonl`), jsonl([p.header(id, cwd), call]));
  write('theirs', '/other');
  const file = write('ours', project.root);
  assert.deepEqual((await ingest(project)).all.map(outline), [['shell make: unknown']]);
  appendFileSync(file, jsonl([result]));
  assert.deepEqual((await ingest(project)).all.map(outline), [['shell make: failed 2 <no rule>']]);
});
