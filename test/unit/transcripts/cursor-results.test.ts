import assert from 'node:assert/strict';
import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { loadConversation } from '../../../src/core/observe';
import { storeFiles } from '../../../src/core/store';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { reply } from '../delivery/support';

const RESULTS = 'conversations/results';
const NO_MIRROR = 'error: could not reach the package mirror';

const user = (text) => ({
  role: 'user',
  message: { content: [{ type: 'text', text: `<user_query>\n${text}\n</user_query>` }] },
});
const uses = (name, input) => ({ role: 'assistant', message: { content: [{ type: 'tool_use', name, input }] } });
const shell = (command) => uses('Shell', { command });
const lines = (records) => records.map((each) => `${JSON.stringify(each)}\n`).join('');

/** A scanned project, and the means to play Cursor's side of it. */
function withCursor({ scanned = true } = {}) {
  const project = scratchProject();
  project.commit('Start', { 'check.sh': '#!/bin/sh\n' });
  if (scanned) project.json('scan');
  const folder = join(
    project.home,
    '.cursor/projects',
    project.root.match(/[a-z0-9]+/gi).join('-'),
    'agent-transcripts',
  );
  let calls = 0;
  const send = (conversation_id, fields) =>
    reply(project, {
      conversation_id,
      cursor_version: '3.0.0',
      workspace_roots: [project.root],
      user_email: 'dev@example.com',
      tool_use_id: `call-${(calls += 1)}`,
      duration: 12.5,
      ...fields,
    });
  const ran = (id, command, fields) => send(id, { tool_name: 'Shell', tool_input: { command, cwd: '' }, ...fields });
  const store = () => project.open().store;
  return {
    project,
    send,
    write: (id, records, name = id) => writeFile(join(folder, id, `${name}.jsonl`), lines(records)),
    fail: (id, command, error_message, more = {}) =>
      ran(id, command, { hook_event_name: 'postToolUseFailure', failure_type: 'error', error_message, ...more }),
    pass: (id, command, output) =>
      ran(id, command, { hook_event_name: 'postToolUse', tool_output: JSON.stringify({ output, exitCode: 0 }) }),
    kept: () =>
      store()
        .list(RESULTS)
        .map((name) => store().readText(name))
        .join(''),
    course(id) {
      project.json('scan');
      return loadConversation(project.open(), id).events.map((event) =>
        event.type === 'call' ? `${event.subagent ? '> ' : ''}${event.input}: ${event.status}` : event.text,
      );
    },
  };
}

test("a mistake of two Cursor conversations becomes a sure landmine, and is in the third's briefing", () => {
  const { project, send, write, fail, pass } = withCursor();
  for (const [id, prompt] of [
    ['one', 'Tidy the imports'],
    ['two', 'Rename the basket'],
  ]) {
    fail(id, './check.sh', NO_MIRROR);
    pass(id, './check.sh --offline', 'All checks passed');
    write(id, [user(prompt), shell('./check.sh'), shell('./check.sh --offline')]);
  }
  assert.deepEqual(project.json('scan').conversations, 2);
  const [{ confidence, occurrences, rule }] = project.json('lessons');
  assert.deepEqual([confidence, occurrences], ['sure', 2]);
  assert.match(rule, /Pass `--offline` to `check\.sh`/);
  assert.match(send('three', { hook_event_name: 'sessionStart' }).additional_context, /Pass `--offline`/);
});

test('each call counts once and in its place, however late the hooks came and whichever side grows', () => {
  const { project, send, write, fail, pass, course } = withCursor();
  const file_path = join(project.root, 'a.py');
  const file = write('c', [user('Build it'), shell('make'), user('Again'), shell('make')]);
  for (const entry of [1, 2]) fail('c', 'make', `make: no rule (seen by entry ${entry})`, { tool_use_id: 'same' });
  const start = ['Build it', 'make: unknown', 'Again', 'make: failed'];
  assert.deepEqual(course('c'), start);

  send('c', { hook_event_name: 'postToolUse', tool_name: 'Write', tool_input: { file_path, content: 'x = 1' } });
  pass('c', 'make', 'Built');
  const more = [user('Mend a.py first'), uses('StrReplace', { path: file_path, old_string: 'y', new_string: 'x' })];
  appendFileSync(file, lines([...more, shell('make')]));
  const whole = [...start, 'Mend a.py first', 'a.py: ok', 'make: ok'];
  assert.deepEqual(course('c'), whole);

  // The record has gone, and the digest keeps what it said.
  assert.deepEqual([project.open().store.list(RESULTS), course('c')], [[], whole]);
  appendFileSync(file, lines([user('Thanks')]));
  assert.deepEqual(course('c'), [...whole, 'Thanks']);
});

test("a subagent's results, which come under its own id, join its conversation", () => {
  const { project, write, fail, course } = withCursor();
  write('main', [user('Look into it')]);
  write('main', [user('Run the checks'), shell('./check.sh')], 'subagents/helper');
  fail('helper', './check.sh', NO_MIRROR);
  assert.deepEqual(course('main'), ['Look into it', 'Run the checks', '> ./check.sh: failed']);
  assert.equal(project.json('status').conversations, 1);
});

test('results are mined where Cursor keeps no transcript', () => {
  const { fail, course } = withCursor();
  fail('bare', './check.sh', NO_MIRROR);
  fail('bare', 'sleep 100', '', { is_interrupt: true });
  assert.deepEqual(course('bare'), ['./check.sh: failed', 'sleep 100: cancelled']);
});

test("the record holds no secret, address or file's text, begins with the first scan, and goes with Forget", () => {
  const unscanned = withCursor({ scanned: false });
  unscanned.fail('a', './check.sh', NO_MIRROR);
  assert.equal(unscanned.kept(), '');

  const { project, send, fail, pass, kept } = withCursor();
  fail('a', 'mysql -u shop --password=Tr0ub4dor99 shop', 'Access denied: Tr0ub4dor99 is wrong');
  pass('a', 'cat notes.txt', 'a private note');
  const tool_input = { file_path: join(project.root, 'a.py'), content: 'a private line' };
  send('a', { hook_event_name: 'postToolUse', tool_name: 'Write', tool_input, tool_output: 'a private line' });
  assert.match(kept(), /Access denied[^]*cat notes\.txt[^]*a\.py/);
  assert.doesNotMatch(kept(), /Tr0ub4dor99|private|example\.com/);
  assert.deepEqual(project.json('check'), []);
  project.json('scan');
  fail('a', './check.sh', NO_MIRROR);
  project.json('forget', 'a');
  assert.equal(kept(), '');
  fail('a', './check.sh', NO_MIRROR);
  assert.deepEqual([project.json('scan').conversations, kept()], [0, '']);
});

test('a secret that only another call gives away is nowhere after a scan, also in a later turn', () => {
  const { project, write, pass, course } = withCursor();
  const commands = ['export DB_PASSWORD=gooseberry9', './migrate shop gooseberry9', './seed shop gooseberry9'];
  for (const [turn, command] of commands.entries()) {
    pass('a', command, 'Done');
    write('a', [user('Set it up'), ...commands.slice(0, turn + 1).map(shell)]);
    assert.equal(course('a').filter((line) => line.endsWith(': ok')).length, turn + 1);
  }
  assert.equal(course('a').length, 4);
  const { store } = project.open();
  for (const name of storeFiles(store))
    assert.doesNotMatch(readFileSync(store.path(name), 'utf8'), /gooseberry9/, name);
});

test('results are read by a scan of named folders, and from a worktree that is gone', () => {
  const { project, fail } = withCursor();
  const side = join(scratchFolder(), 'side');
  project.git(['worktree', 'add', '--quiet', side]);
  fail('a', './check.sh', NO_MIRROR, { workspace_roots: [side] });
  project.git(['worktree', 'remove', side]);
  assert.equal(project.json('scan').conversations, 1);
  fail('b', './check.sh', NO_MIRROR);
  assert.equal(project.json('scan', '--transcripts', scratchFolder()).conversations, 2);
});
