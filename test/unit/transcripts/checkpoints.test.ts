import assert from 'node:assert/strict';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { pathToFileURL } from 'node:url';
import { ingestAndMine } from '../../../src/core/app/scan/digest-pool';
import { rescan } from '../../../src/core/app/scan/scan';
import { listConversations, loadConversation } from '../../../src/core/observe/transcripts/digests';
import { V1, addCheckpoint, commitOn, sessionFiles, wrongScript } from '../../support/checkpoints';
import { contentsOf } from '../../support/contents';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { claude, claudeFile, codex, jsonl, opencode, outline } from './support';

const ANA = '/Users/ana/code/shop';
const NOT_HELD = /^this clone does not hold it/;

function started() {
  const project = scratchProject();
  project.commit('Start', { 'src/app.ts': '' });
  return project;
}

async function ingest(scratch, options = {}) {
  const project = scratch.open();
  const { conversations, skipped, fresh } = await ingestAndMine(project, { checkpoints: true, ...options });
  const all = conversations.map(({ id }) => loadConversation(project, id));
  return { all, ids: all.map(({ id }) => id).sort(), skipped, changed: [...fresh.keys()] };
}

const said = (session, ...texts) =>
  texts.map(
    (
      (c) => (text) =>
        c.user(text)
    )(claude(session, ANA)),
  );
const prompts = ({ events }) => events.filter(({ type }) => type === 'prompt').map(({ text }) => text);

/** Gives a function that tells the commands which git was started with since it was last called. */
function watchGit(project) {
  const log = join(scratchFolder(), 'trace');
  project.git(['config', '--global', 'trace2.eventTarget', log]);
  return () => {
    const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : [];
    rmSync(log, { force: true });
    return lines
      .map((line) => JSON.parse(line))
      .flatMap(({ event, argv }) => (event === 'start' ? argv.join(' ') : []));
  };
}

function looseObject(project, revision) {
  const id = project.git(['rev-parse', revision]);
  return join(project.root, '.git/objects', id.slice(0, 2), id.slice(2));
}

test('every layout of Entire is read, and no branch that only looks like one', async () => {
  const project = started();
  commitOn(
    project,
    'refs/heads/entire/sessions',
    sessionFiles('a1/b2c3d4e5f6', '2026-01-05-earliest', said('earliest', 'One'), 'full.log'),
  );
  commitOn(
    project,
    'refs/remotes/team/mirror/entire/sessions/v1',
    sessionFiles('a1/b2c3d4e5f7/1', 'renamed', said('renamed', 'Two')),
  );
  addCheckpoint(project, 'local', said('local', 'Three'), 'refs/heads/entire/checkpoints/v1');
  addCheckpoint(project, 'tracked', said('tracked', 'Four'));
  commitOn(project, 'refs/entire/checkpoints/f6/a1b2c3d4e5f6', sessionFiles('0', 'per-ref', said('per-ref', 'Five')));
  commitOn(
    project,
    'refs/entire/checkpoints/v2/main',
    sessionFiles('b1/b2c3d4e5f6/0', 'split', '{"v":1}\n', 'transcript.jsonl'),
  );
  commitOn(project, 'refs/entire/checkpoints/v2/full/current', {
    'b1/b2c3d4e5f6/0/raw_transcript': jsonl(said('split', 'Six')),
  });
  commitOn(project, 'refs/heads/entire/0a1b2c3-e3b0c4', {
    '.entire/metadata/shadow/full.jsonl': jsonl(said('shadow', 'Seven')),
    'fixtures/full.jsonl': jsonl(said('fixture', 'A file of the project')),
  });
  addCheckpoint(project, 'feature', said('feature', 'No checkpoint'), 'refs/heads/entire/rewrite');
  project.git(['pack-refs', '--all']);

  const { ids, skipped } = await ingest(project);
  assert.deepEqual(ids, ['earliest', 'local', 'per-ref', 'renamed', 'shadow', 'split', 'tracked']);
  assert.deepEqual(skipped, []);
  assert.equal(project.git(['status', '--porcelain']), '');
  // The first commit, and the one on the branch that is no checkpoint's.
  assert.equal(project.json('scan').commits, 2);
});

test('chunks are joined, a subagent joins its conversation, and other agents are read in their own formats', async () => {
  const project = started();
  const [first, second, third] = said('long', 'First', 'Second', 'Third').map((each) => JSON.stringify(each));
  const helper = claude('long', ANA, { start: 10, isSidechain: true, agentId: 'a1' });
  commitOn(project, V1, {
    ...sessionFiles('a1/0000000001/0', 'long', first),
    'a1/0000000001/0/full.jsonl.001': second,
    'a1/0000000001/0/full.jsonl.002': third,
    'a1/0000000001/tasks/call-1/agent-a1.jsonl': jsonl(helper.bash('h', 'make')),
  });
  const [x, o] = [codex(), opencode()];
  addCheckpoint(project, 'rollout', [x.meta('rollout', ANA), x.prompt('Build it')]);
  addCheckpoint(project, 'ses_a', JSON.stringify(o.session('ses_a', [o.user([o.text('Ship it')])]), null, 2));
  // Cursor's records name no session, so only the checkpoint tells its conversations apart.
  for (const id of ['chat-1', 'chat-2'])
    addCheckpoint(project, id, [{ role: 'user', message: { content: `Hello ${id}` } }]);

  const { all, skipped } = await ingest(project);
  const byId = Object.fromEntries(all.map((each) => [each.id, each]));
  assert.deepEqual(skipped, []);
  assert.deepEqual(all.map(({ id, agent }) => `${id} ${agent}`).sort(), [
    'chat-1 cursor',
    'chat-2 cursor',
    'long claude-code',
    'rollout codex',
    'ses_a opencode',
  ]);
  assert.deepEqual([prompts(byId.long), byId.long.skippedLines], [['First', 'Second', 'Third'], 0]);
  assert.equal(outline(byId.long).at(-1), '(a1) shell make: ok');
  assert.match(byId['chat-1'].startedAt, /^2026-03-02T/);
});

test('transcripts are read whole, whether or not they are small enough to be read ahead, also by other threads', async () => {
  const project = started();
  const megabytes = { large: 9, larger: 10, a: 3, b: 3, c: 3, d: 3, e: 3, f: 0 };
  for (const [session, length] of Object.entries(megabytes)) {
    const c = claude(session, ANA);
    const thinking = Array.from({ length }, () => c.assistant({ type: 'thinking', thinking: 'x'.repeat(2 ** 20) }));
    addCheckpoint(project, session, [thinking, c.user(`The end of ${session}`)]);
  }
  project.json('scan', '--checkpoints');
  assert.deepEqual(
    listConversations(project.open())
      .map(({ title }) => title)
      .sort(),
    Object.keys(megabytes)
      .map((session) => `The end of ${session}`)
      .sort(),
  );
});

test('only the fullest copy is read, unmoved refs start no git, and a new checkpoint costs its conversation', async () => {
  const project = started();
  const records = said('grows', 'One', 'Two', 'Three');
  addCheckpoint(project, 'grows', records.slice(0, 1));
  const fuller = addCheckpoint(project, 'grows', records.slice(0, 2));
  addCheckpoint(project, 'other', said('other', 'Something else'));
  const first = await ingest(project);
  assert.deepEqual(first.all.find(({ id }) => id === 'grows').files, [`origin/entire/checkpoints/v1:${fuller}`]);

  const gitStarts = watchGit(project);
  assert.deepEqual((await ingest(project)).changed, []);
  assert.deepEqual(gitStarts(), []);

  const fullest = addCheckpoint(project, 'grows', records);
  const { all, changed } = await ingest(project);
  const grown = all.find(({ id }) => id === 'grows');
  assert.deepEqual([changed, prompts(grown)], [['grows'], ['One', 'Two', 'Three']]);
  assert.deepEqual(grown.files, [`origin/entire/checkpoints/v1:${fullest}`]);

  project.git(['update-ref', '-d', V1]);
  assert.deepEqual((await ingest(project)).all, all);
});

test("paths are relative to each colleague's own checkout", async () => {
  const project = started();
  const edit = (session, cwd, path) => {
    const c = claude(session, cwd);
    addCheckpoint(project, session, [c.use('e', 'Edit', { file_path: path }), c.result('e', 'Done')]);
  };
  edit('mac', ANA, `${ANA}/src/app.ts`);
  edit('below', '/home/ben/work/src', '/home/ben/work/src/app.ts');
  edit('windows', 'C:\\Users\\Cy\\shop', 'C:\\Users\\Cy\\shop\\src\\app.ts');
  assert.deepEqual(
    (await ingest(project)).all.map(({ changedFiles }) => changedFiles),
    Array(3).fill(['src/app.ts']),
  );
});

test("a conversation that is also on this machine counts once and stays this person's own, however Entire masked it", async () => {
  const project = started();
  const c = claude('both', project.root);
  const records = [c.user('Deploy build 7f3a'), c.bash('a', 'deploy --build 7f3a', 'Done')].flat();
  addCheckpoint(project, 'both', jsonl(records).replaceAll('7f3a', 'REDACTED'));
  assert.equal((await ingest(project)).all[0].fromGit, true);

  const file = claudeFile(project, project.root, 'both.jsonl', records);
  const facts = ({ all }) => all.map((each) => [each.fromGit, each.toolCalls, prompts(each)]);
  assert.deepEqual(facts(await ingest(project)), [[undefined, 1, ['Deploy build 7f3a']]]);

  const gitStarts = watchGit(project);
  records.push(c.user('Thanks'));
  writeFile(file, jsonl(records));
  const grown = [[undefined, 1, ['Deploy build 7f3a', 'Thanks']]];
  assert.deepEqual(facts(await ingest(project)), grown);
  assert.deepEqual(gitStarts(), []);

  // The agent deletes its transcript, and git has all of it.
  rmSync(file);
  addCheckpoint(project, 'both', jsonl(records).replaceAll('7f3a', 'REDACTED'));
  assert.deepEqual(facts(await ingest(project)), grown);

  addCheckpoint(project, 'both', jsonl([...records, c.user('Ana goes on')]).replaceAll('7f3a', 'REDACTED'));
  assert.deepEqual(facts(await ingest(project)), [[true, 1, ['Deploy build 7f3a', 'Thanks', 'Ana goes on']]]);
});

test('a missing or damaged object, a bad ref and a file that is no transcript each cost only themselves', async () => {
  const project = started();
  addCheckpoint(project, 'sound', said('sound', 'Fine'));
  addCheckpoint(project, 'lost', said('lost', 'Early'));
  const lost = addCheckpoint(project, 'lost', said('lost', 'Early', 'Late'));
  addCheckpoint(project, 'spoilt', said('spoilt', 'Early'));
  const spoilt = addCheckpoint(project, 'spoilt', 'no record\n'.repeat(100));
  const cut = addCheckpoint(project, 'cut', said('cut', ...Array.from({ length: 200 }, (_, n) => `Step ${n}`)));
  const folder = addCheckpoint(project, 'no-tree', said('no-tree', 'Gone')).replace('/full.jsonl', '');
  commitOn(project, V1, sessionFiles('ff/0000000001/0', 'short', '{"v":1}\n', 'transcript.jsonl'));
  const [lostFile, cutFile, tree] = [lost, cut, folder].map((path) => looseObject(project, `${V1}:${path}`));
  const [lostBytes, cutBytes] = [lostFile, cutFile].map((file) => readFileSync(file));
  for (const file of [lostFile, cutFile, tree]) rmSync(file, { force: true });
  writeFile(cutFile, cutBytes.subarray(0, cutBytes.length / 2));
  project.write('.git/refs/heads/entire/sessions', 'not a hash\n');
  project.write('.git/refs/heads/entire/checkpoints/v1', `${'1'.repeat(40)}\n`);

  const { commits, skipped, notes } = project.json('scan', '--checkpoints');
  const reasons = Object.fromEntries(skipped.map(({ file, reason }) => [file.replace(/^origin.*?:/, ''), reason]));
  const expected = {
    [lost]: NOT_HELD,
    [folder]: NOT_HELD,
    [spoilt]: /^line 1: not valid JSON$/,
    [cut]: /^git cannot read it/,
    'ff/0000000001/0/transcript.jsonl': /compacted copy/,
    'refs/heads/entire/sessions': /^the ref is damaged$/,
    'refs/heads/entire/checkpoints/v1': /^it does not lead to a commit/,
  };
  assert.deepEqual(Object.keys(reasons).sort(), Object.keys(expected).sort());
  for (const [file, reason] of Object.entries(expected)) assert.match(reasons[file], reason, file);
  assert.deepEqual([commits, notes], [1, []]);
  const counts = () => Object.fromEntries(listConversations(project.open()).map(({ id, prompts }) => [id, prompts]));
  assert.deepEqual(counts(), { sound: 1, lost: 1, spoilt: 1 });

  writeFile(lostFile, lostBytes);
  project.json('scan');
  assert.equal(counts().lost, 2);
});

test('a huge blob is named without being read, and an earlier copy stands in', async () => {
  const project = started();
  addCheckpoint(project, 'huge', said('huge', 'Early'));
  const path = addCheckpoint(project, 'huge', ' '.repeat(129 * 2 ** 20));
  const { all, skipped } = await ingest(project);
  assert.deepEqual(all.map(prompts), [['Early']]);
  assert.deepEqual(skipped, [
    { file: `origin/entire/checkpoints/v1:${path}`, reason: 'it is a blob larger than the limit of 128 MB' },
  ]);
});

for (const [filter, readable] of [
  ['blob:limit=2k', ['small']],
  ['blob:none', []],
  ['tree:0', []],
] as const) {
  test(`a partial clone (${filter}) gives what it holds and starts no fetch, and the rest once that is fetched`, async () => {
    const origin = started();
    origin.git(['config', 'uploadpack.allowFilter', 'true']);
    const branch = 'refs/heads/entire/checkpoints/v1';
    addCheckpoint(origin, 'small', said('small', 'Short'), branch);
    addCheckpoint(origin, 'large', said('large', 'Long '.repeat(1000)), branch);
    const clone = scratchProject({ git: false });
    clone.git(['clone', '--quiet', `--filter=${filter}`, pathToFileURL(origin.root).href, '.']);

    const gitStarts = watchGit(clone);
    const { ids, skipped } = await ingest(clone);
    assert.deepEqual(ids, readable);
    assert.ok(skipped.length > 0 && skipped.every(({ reason }) => NOT_HELD.test(reason)), JSON.stringify(skipped));
    assert.deepEqual(
      gitStarts().filter((command) => /fetch|upload-pack/.test(command)),
      [],
    );
    await ingest(clone);
    assert.deepEqual(gitStarts(), []);

    clone.git(['fetch', '--quiet', '--refetch', '--no-filter', 'origin', 'entire/checkpoints/v1']);
    const whole = await ingest(clone);
    assert.deepEqual([whole.ids, whole.skipped], [['large', 'small'], []]);
  });
}

test('a scan offers checkpoints, later scans keep to the choice, and turning them off loses nothing', async () => {
  const project = started();
  const offered = ({ notes }) => notes.some((note) => note.includes('scan --checkpoints'));
  assert.equal(offered(project.json('scan')), false);
  assert.match(project.json('scan', '--checkpoints').notes.join(), /no checkpoint refs/);
  project.json('scan', '--no-checkpoints');

  addCheckpoint(project, 'one', said('one', 'First'));
  assert.equal((await rescan(project.open())).conversations, 0);
  const plain = project.json('scan');
  assert.deepEqual([plain.conversations, offered(plain)], [0, true]);
  assert.equal(project.json('scan', '--checkpoints').conversations, 1);

  addCheckpoint(project, 'two', said('two', 'Second'));
  assert.equal((await rescan(project.open())).conversations, 2);
  addCheckpoint(project, 'three', said('three', 'Third'));
  const later = project.json('scan');
  assert.deepEqual([later.conversations, offered(later)], [3, false]);
  assert.match(project.cli(['status']).stdout, /Checkpoints +read\n[^]*From git +3 conversations\n/);

  addCheckpoint(project, 'four', said('four', 'Fourth'));
  const off = project.json('scan', '--no-checkpoints');
  assert.deepEqual([off.conversations, offered(off), project.json('scan').conversations], [3, false, 3]);
});

test('secrets are masked, and a forgotten conversation comes back from no later checkpoint or resumed copy', () => {
  const project = started();
  const token = `ghp_${'a1B2c3'.repeat(6)}`;
  const records = said('private', `The walrus token is ${token}`, 'Go on');
  addCheckpoint(project, 'private', records.slice(0, 1));
  addCheckpoint(project, 'kept', wrongScript('kept', ANA));
  project.json('scan', '--checkpoints');
  const stored = () => JSON.stringify(contentsOf(project.open().store.root));
  assert.deepEqual([stored().includes('walrus'), stored().includes(token)], [true, false]);

  project.json('forget', 'private');
  addCheckpoint(project, 'private', records);
  addCheckpoint(
    project,
    'resumed',
    records.map((record) => ({ ...record, sessionId: 'resumed' })),
  );
  assert.equal(project.json('scan').conversations, 1);
  assert.equal(stored().includes('walrus'), false);

  assert.deepEqual(project.json('forget', '--project').left, []);
  assert.equal(project.json('scan', '--checkpoints').conversations, 0);
});
