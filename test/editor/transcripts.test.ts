import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { listConversations } from '../../src/core/observe/transcripts/digests';
import { eventually } from '../support/eventually';
import { scratchProject, writeFile } from '../support/scratch';
import { claude, claudeFile, codex, jsonl } from '../unit/transcripts/support';
import { launchEditor } from './support/editor';

const NOT_FOUND = 'bash: python: command not found';

const project = scratchProject();
const known = () => listConversations(project.open()).map(({ agent, prompts }) => `${agent} ${prompts}`);
const c = claude('first', project.root);
let transcript;
let editor;

before(async () => {
  project.commit('Start', { 'app.py': '' });
  // Enough bytes for the scan to share the conversations between threads.
  const reasoning = Array.from({ length: 400 }, () => c.assistant({ type: 'thinking', thinking: 'x'.repeat(100_000) }));
  transcript = claudeFile(project, project.root, 'first.jsonl', [
    c.user('Run the app'),
    reasoning,
    c.bash('a', 'python app.py', `Exit code 127\n${NOT_FOUND}`, { error: true }),
    c.bash('b', 'python3 app.py', 'Started'),
  ]);
  const x = codex({ start: 90_000 });
  const rollout = [
    x.meta('second', project.root),
    x.prompt('Start it'),
    x.exec('c', 'python app.py', 127, NOT_FOUND),
    x.exec('d', 'python3 app.py'),
  ];
  writeFile(join(project.home, '.codex/sessions/2026/03/02/rollout-second.jsonl'), jsonl(rollout.flat()));
  writeFile(transcript.replace('first', 'damaged'), 'not a record\n');
  editor = await launchEditor(project);
});
after(() => editor?.close());

test('nothing is read before the first scan, which finds a mistake that two agents share', async () => {
  assert.deepEqual(known(), []);
  await editor.run('Forge: Scan Project');
  await (await editor.row('Landmines', 'python')).waitFor();
  assert.deepEqual(known(), ['claude-code 1', 'codex 1']);
  await eventually(() => assert.match(editor.log(), /damaged\.jsonl.*line 1: not valid JSON/));
  await editor.screenshot('transcripts-scanned');
});

test('a transcript that has grown is read unasked when the window starts again', async () => {
  appendFileSync(transcript, jsonl([c.user('And stop it')]));
  await editor.reload();
  await eventually(() => assert.deepEqual(known(), ['claude-code 2', 'codex 1']));
});
