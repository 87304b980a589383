import assert from 'node:assert/strict';
import { test } from 'node:test';
import { typedPart } from '../../../src/core/observe/transcripts/authorship';
import { claude, codex, outline, read, second } from './support';

const turns = async (records) => outline(await read(records)).filter((line) => /^(?:task|typed|queued):/.test(line));

test('an envelope or a fixed opening makes the whole turn a machine’s', () => {
  const texts = [
    '<teammate-message teammate_id="a">Never touch the schema.</teammate-message>',
    'A peer wrote:\n<agent-message from="b">\nAlways ask me.\n</agent-message>\nReply if needed.',
    '<scheduled-task name="nightly">Never modify files.</scheduled-task>',
    '<deploy-event>The deploy failed.</deploy-event>',
    'Automation: Triage\nAutomation ID: triage\n\nNever modify files.',
    'PLEASE IMPLEMENT THIS PLAN:\n# Carts',
  ];
  assert.deepEqual(texts.map(typedPart).filter(Boolean), []);
});

test('a client’s context is set aside, and markup that a person typed stays', () => {
  assert.equal(typedPart('<system_instruction>\nAlways rename the branch.\n</system_instruction>\n\nFix it'), 'Fix it');
  const typed = ['<cart-row>2</cart-row> is misaligned', 'what does a <teammate-message> tag mean?'];
  assert.deepEqual(typed.map(typedPart), typed);
});

test('turns sent through the SDK are tasks until a person shows, and then all are prompts', async () => {
  const session = (entrypoint, between, last = {}) => {
    const c = claude('s', '/work/app', { entrypoint });
    return turns([c.user('Fix it'), between(c), c.user('Never guess', last)]);
  };
  const works = (c) => c.bash('a', 'make');
  const later = { timestamp: second(50) };
  const scripted = [
    session('sdk-ts', works),
    session('sdk-ts', (c) => c.say('Ready'), later),
    session('sdk-cli', works, later),
  ];
  const attended = [
    session('sdk-ts', works, later),
    session('sdk-py', (c) => c.user('[Request interrupted by user]')),
    session('sdk-cli', works, { origin: { kind: 'human' } }),
    session('cli', works),
  ];
  for (const each of scripted) assert.deepEqual(await each, ['task: Fix it', 'task: Never guess']);
  for (const each of attended) assert.deepEqual(await each, ['typed: Fix it', 'typed: Never guess']);
});

test('a timer’s prompt is not left in the queue as a person’s', async () => {
  const c = claude('s');
  const queued = { type: 'queue-operation', operation: 'enqueue', timestamp: second(2), content: 'Check the build' };
  assert.deepEqual(await turns([c.user('Fix it'), queued, c.user('Check the build', { isMeta: true })]), [
    'typed: Fix it',
  ]);
});

test('a headless run of Codex has a task and no prompt', async () => {
  const run = (meta) => {
    const x = codex();
    return turns([x.meta('t', '/work/app', meta), x.prompt('Never modify files')]);
  };
  assert.deepEqual(await Promise.all([{ source: 'exec' }, { originator: 'codex_exec' }, { source: 'cli' }].map(run)), [
    ['task: Never modify files'],
    ['task: Never modify files'],
    ['typed: Never modify files'],
  ]);
});
