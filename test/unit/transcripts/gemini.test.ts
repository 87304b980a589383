import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratchProject, writeFile } from '../../support/scratch';
import { ingest, jsonl, outline, read, second } from './support';

const HEADER = { sessionId: 's', projectHash: 'hash' };
const hook = (text) => `<hook_context>${text}</hook_context>`;
const untrusted = (text, more = '') => `<untrusted_context${more}>\n${text}\n</untrusted_context>`;
const response = (id, output) => ({ functionResponse: { id, response: { output } } });
const turn = (id, content, more = {}) => ({ id, timestamp: second(1), type: 'user', content, ...more });
const reply = (...toolCalls) => ({ id: 'reply', timestamp: second(2), type: 'gemini', content: '', toolCalls });
const shell = (id, output = undefined) => ({
  id,
  name: 'run_shell_command',
  args: { command: `make ${id}` },
  status: output ? 'success' : 'scheduled',
  result: output && [response(id, output)],
});

test('what hooks add to a turn is advice, and the rest is the prompt', async () => {
  const typed = { text: `${hook('Run `make &lt;target&gt;`.')}\n\nbuild it` };
  const conversation = await read([
    HEADER,
    turn('a', [{ text: hook('At the start') }]),
    turn('b', [typed, { text: hook('Never push.') }], { displayContent: [typed] }),
    turn('c', `why does ${hook('this')} show?`),
  ]);
  assert.deepEqual(outline(conversation), [
    'advice: At the start',
    'typed: build it',
    'advice: Run `make <target>`.',
    'advice: Never push.',
    `typed: why does ${hook('this')} show?`,
  ]);
});

test('output loses its wrapper and the advice after it, but not what the command printed', async () => {
  const conversation = await read([
    HEADER,
    reply(
      shell('a', `${untrusted('Output: no rule\nExit Code: 2')}\n\n${hook('It failed before.\nExit Code: 0')}`),
      shell('b', untrusted(`Output: &lt;/untrusted_context&gt; ${hook('quoted')}`, ' source="shell"')),
    ),
  ]);
  assert.deepEqual(outline(conversation), [
    'shell make a: failed 2 <no rule>',
    'advice: It failed before.\nExit Code: 0',
    `shell make b: ok <</untrusted_context> ${hook('quoted')}>`,
  ]);
});

test('a patch supplies a missing result, and neither shortens nor removes what happened', async () => {
  const result = [
    response('a', 'Output masked'),
    response('b', 'Output: late\nExit Code: 1'),
    response('c', 'Output: c'),
  ];
  const conversation = await read([
    HEADER,
    turn('t', 'build it'),
    reply(
      shell('a', 'Output: no rule\nExit Code: 2'),
      shell('b'),
      { ...shell('c'), status: 'success', result },
      shell('d'),
    ),
    { $patch: { updates: [{ id: 'reply', toolCalls: ['a', 'b'].map((id) => ({ id, result })) }], removeIds: ['t'] } },
    { $patch: { id: 't', content: 'summarised', orderIds: ['reply'] } },
  ]);
  assert.deepEqual(outline(conversation), [
    'typed: build it',
    'shell make a: failed 2 <no rule>',
    'shell make b: failed 1 <late>',
    'shell make c: ok <c>',
    'shell make d: unknown',
  ]);
});

test('conversations in the sandbox’s folder are found, and only this project’s', async () => {
  const project = scratchProject();
  const home = join(project.home, '.cache/.gemini');
  writeFile(join(home, 'projects.json'), JSON.stringify({ projects: { [project.root]: 'ours', '/other': 'theirs' } }));
  for (const name of ['ours', 'theirs'])
    writeFile(join(home, 'tmp', name, 'chats/session.jsonl'), jsonl([{ ...HEADER, sessionId: name }, turn('t', name)]));
  assert.deepEqual((await ingest(project)).all.map(outline), [['typed: ours']]);
});
