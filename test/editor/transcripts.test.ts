import assert from 'node:assert/strict';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { listConversations } from '../../src/core/observe/transcripts/digests';
import { addCheckpoint, wrongScript } from '../support/checkpoints';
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

test("OpenCode's database is read with the editor's own SQLite", async () => {
  const file = writeFile(join(project.home, '.local/share/opencode/opencode.db'), '');
  const quoted = (text) => `'${text.replaceAll("'", "''")}'`;
  const message = quoted(JSON.stringify({ role: 'user', time: { created: Date.UTC(2026, 2, 3) } }));
  const sql = `
    CREATE TABLE session (id, directory, title, time_updated);
    CREATE TABLE message (id, session_id, time_created, time_updated, data);
    CREATE TABLE part (id, message_id, session_id, time_updated, data);
    INSERT INTO session VALUES ('ses_a', ${quoted(project.root)}, 'Restart', 1);
    INSERT INTO message VALUES ('msg_a', 'ses_a', 1, 1, ${message});
    INSERT INTO part VALUES ('prt_a', 'msg_a', 'ses_a', 1, '{"type":"text","text":"Restart the app"}');`;
  await editor.host(
    (_vscode, given) => {
      const database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(given.file);
      database.exec(given.sql);
      database.close();
    },
    { file, sql },
  );
  await editor.run('Forge: Scan Project');
  await eventually(() => assert.ok(known().includes('opencode 1'), known().join()));
  await editor
    .webview()
    .getByText(/^From .* 3 conversations/)
    .waitFor();
});

test('a scan offers the conversations in git, and its button reads them from then on', async () => {
  const fromGit = () => listConversations(project.open()).filter((each) => each.fromGit).length;
  for (const [n, cwd] of ['/Users/ana/shop', '/home/ben/shop', '/home/cy/shop'].entries())
    addCheckpoint(project, `theirs-${n}`, wrongScript(`theirs-${n}`, cwd, n * 86_400));
  await editor.command('notifications.clearAll');
  await editor.run('Forge: Scan Project');
  const offer = editor.webview().getByRole('button', { name: 'Read Checkpoints' });
  await offer.waitFor();
  assert.equal(fromGit(), 0);
  await editor.screenshot('checkpoints-offered');

  await offer.click();
  await editor
    .webview()
    .getByText(/^From .* 6 conversations/)
    .waitFor();
  await (await editor.row('Landmines', 'tests')).waitFor();
  assert.equal(fromGit(), 3);
  assert.deepEqual([project.json('status').checkpoints, project.git(['status', '--porcelain'])], ['on', '']);
  await offer.waitFor({ state: 'detached' });

  await editor.command('forge.openEvidence', 'theirs-0#theirs-0-a');
  await editor.webview().getByText('from git').waitFor();
  await editor.screenshot('checkpoints-evidence');
});
