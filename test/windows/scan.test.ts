import assert from 'node:assert/strict';
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { ingestAndMine } from '../../src/core/app/scan/digest-pool';
import { listConversations, loadConversation } from '../../src/core/observe/transcripts/digests';
import { scratchFolder, writeFile } from '../support/scratch';
import { holdOpen, saveInHome, stumbling, windowsProject, withSmallDrive } from './support';

const crlfLines = (records) => records.map((record) => `${JSON.stringify(record)}\r\n`).join('');
const landmines = (project) => project.json('lessons').map(({ fix, occurrences }) => [fix, occurrences]);
const FIX = 'Run `pytest` through `uv run`';

function conversationsOf(project, storePath = undefined) {
  const opened = project.open({ storePath });
  return listConversations(opened).map(({ id }) => loadConversation(opened, id));
}

test('every spelling of the project is the project, and a namesake is not', () => {
  const project = windowsProject();
  const { root } = project;
  const spellings = [root, withSmallDrive(root), root.toUpperCase(), root.replaceAll('\\', '/'), `\\\\?\\${root}`];
  spellings.forEach((cwd, index) => saveInHome(project, stumbling(cwd, index + 1)));
  saveInHome(project, stumbling(`${root} 2`, 20));
  const { conversations, skipped } = project.json('scan');
  assert.deepEqual([conversations, skipped, landmines(project)], [5, [], [[FIX, 5]]]);
  const paths = conversationsOf(project).flatMap(({ events }) => events.flatMap(({ paths = [] }) => paths));
  assert.deepEqual(paths, Array(5).fill('bakery/größe.py'));
});

test('the project has one store, however it is spelled and from any folder in it', () => {
  const project = windowsProject();
  project.write('web/src/index.ts', '');
  saveInHome(project, stumbling(project.root, 1));
  project.json('scan');
  for (const repo of [withSmallDrive(project.root), project.root.toUpperCase(), join(project.root, 'WEB', 'src')])
    assert.equal(project.json('status', '--repo', repo).conversations, 1, repo);
});

test("each agent's own folder is found under a Windows home", () => {
  const project = windowsProject();
  const cwd = withSmallDrive(project.root);
  const timestamp = '2026-03-01T09:00:00.000Z';
  const inHome = (path, content) => writeFile(join(project.home, path), content);
  saveInHome(project, stumbling(cwd, 1));
  inHome(
    '.codex/sessions/2026/03/01/rollout-1.jsonl',
    crlfLines([
      { timestamp, type: 'session_meta', payload: { id: 'codex-1', cwd } },
      { timestamp, type: 'event_msg', payload: { type: 'user_message', message: 'Bake with Codex' } },
    ]),
  );
  inHome(
    '.copilot/session-state/one/events.jsonl',
    crlfLines([
      { type: 'session.start', id: 'a', timestamp, data: { sessionId: 'copilot-1', context: { cwd } } },
      { type: 'user.message', id: 'b', timestamp, data: { content: 'Bake with Copilot' } },
    ]),
  );
  inHome('.gemini/tmp/bakery/.project_root', cwd.toLowerCase());
  const messages = [{ id: 'm', timestamp, type: 'user', content: 'Bake with Gemini' }];
  inHome(
    '.gemini/tmp/bakery/chats/session-1.json',
    JSON.stringify({ sessionId: 'gemini-1', projectHash: 'x', messages }),
  );
  inHome(
    `.cursor/projects/${cwd.replace(/[^a-z0-9]+/gi, '-')}/agent-transcripts/cursor-1/cursor-1.jsonl`,
    crlfLines([{ role: 'user', message: { content: [{ type: 'text', text: 'Bake with Cursor' }] } }]),
  );
  const storage = 'AppData/Roaming/Code/User/workspaceStorage/0a1b';
  inHome(`${storage}/workspace.json`, JSON.stringify({ folder: pathToFileURL(cwd).href.replace(/(?<=\/\w):/, '%3A') }));
  const requests = [{ requestId: 'r', message: { text: 'Bake in the editor' }, timestamp: Date.parse(timestamp) }];
  inHome(`${storage}/chatSessions/chat-1.json`, JSON.stringify({ sessionId: 'chat-1', requests }));

  assert.deepEqual(project.json('scan').skipped, []);
  const prompts = conversationsOf(project).map(({ events }) => events.find(({ type }) => type === 'prompt').text);
  assert.deepEqual(prompts.sort(), [
    'Bake in the editor',
    'Bake with Codex',
    'Bake with Copilot',
    'Bake with Cursor',
    'Bake with Gemini',
    'Fix the price of order 1',
  ]);
});

test('a rescan reads what was appended to a transcript with CRLF, while its agent has it open', () => {
  const project = windowsProject();
  saveInHome(project, stumbling(project.root, 1));
  const growing = stumbling(project.root, 2);
  const file = saveInHome(project, growing);
  writeFileSync(file, crlfLines(growing.records.slice(0, 3)));
  const release = holdOpen(file);
  project.json('scan');
  assert.deepEqual(landmines(project), []);

  appendFileSync(file, crlfLines(growing.records.slice(3)));
  assert.deepEqual([project.json('scan').skipped, landmines(project)], [[], [[FIX, 2]]]);
  release();
  const lessons = () => readFileSync(project.open().store.path('lessons/mined.jsonl'), 'utf8');
  const before = lessons();
  project.json('scan', '--repo', withSmallDrive(project.root));
  assert.equal(lessons(), before);
});

test('a transcript that another program shares with nobody is skipped by name, and read once it is free', () => {
  const project = windowsProject();
  const [, file] = [1, 2].map((day) => saveInHome(project, stumbling(project.root, day)));
  const release = holdOpen(file, { exclusive: true });
  const { conversations, skipped } = project.json('scan');
  release();
  assert.deepEqual([conversations, skipped], [1, [{ file, reason: 'another program is using it' }]]);
  assert.equal(project.json('scan').conversations, 2);
});

test('one folder of transcripts that is named in two spellings counts once', () => {
  const project = windowsProject();
  const folder = join(scratchFolder(), 'Früher Gespräche');
  for (const day of [1, 2]) stumbling('D:\\Arbeit\\bakery', day).save(folder);
  const { conversations } = project.json('scan', '--transcripts', folder, '--transcripts', `${folder.toLowerCase()}\\`);
  assert.deepEqual([conversations, landmines(project)], [2, [[FIX, 2]]]);
});

test('worker threads write the same digests as one thread', async (context) => {
  const project = windowsProject();
  // Enough work for a thread to start before the first has finished it all.
  for (let day = 1; day <= 300; day += 1) saveInHome(project, stumbling(project.root, day));
  const [alone, shared] = [scratchFolder(), scratchFolder()];
  await ingestAndMine(project.open({ storePath: alone }), { workers: 0 });
  const opened = project.open({ storePath: shared });
  const ownWrites = context.mock.method(opened.store, 'writeText').mock;
  const { conversations } = await ingestAndMine(opened, { workers: 2 });
  const digestedHere = ownWrites.calls.filter(({ arguments: [name] }) => name.includes('/digests/')).length;
  assert.deepEqual([conversations.length, digestedHere < 300], [300, true]);
  assert.deepEqual(conversationsOf(project, shared), conversationsOf(project, alone));
});

test("a lesson's rule names no home folder, also when that has a space", () => {
  const project = windowsProject();
  const python = 'C:\\Users\\Zoë Müller\\envs\\shop\\python.exe';
  for (const day of [1, 2, 3]) {
    const transcript = stumbling(project.root, day)
      .shell('python app.py', "ModuleNotFoundError: No module named 'yaml'", 1)
      .shell(`"${python}" app.py`, 'up');
    saveInHome(project, transcript);
  }
  project.json('scan');
  const rules = project.json('lessons').map(({ rule }) => rule);
  assert.deepEqual(
    [rules.filter((rule) => /~.envs.shop/.test(rule)).length, rules.join().includes('Müller')],
    [1, false],
    rules.join('\n'),
  );
});
