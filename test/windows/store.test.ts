import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { Store } from '../../src/core/store/store';
import { contentsOf, filesHolding } from '../support/contents';
import { wasKilled, withFault } from '../support/faults';
import { CLI, ROOT, scratchFolder } from '../support/scratch';
import { undo } from '../unit/proposals/support';
import { helperProgram, holdBriefly, holdOpen, saveInHome, stumbling, windowsProject, withSmallDrive } from './support';

const run = promisify(execFile);

function scanned() {
  const project = windowsProject();
  const transcripts = [1, 2, 3].map((day) => stumbling(project.root, day));
  transcripts[0].prompt('Price the Zanzibar contract');
  for (const transcript of transcripts) saveInHome(project, transcript);
  project.json('scan');
  return { ...project, store: project.open().store, secretId: transcripts[0].id };
}

const USER = helperProgram('store-user');

test('six processes that count under one lock lose no turn', async () => {
  const store = new Store(join(scratchFolder(), 'Speicher ü'));
  await Promise.all(Array.from({ length: 6 }, () => run(process.execPath, [USER, 'count', store.root], { env: {} })));
  assert.deepEqual([store.readText('count'), readdirSync(store.path('locks'))], ['240', []]);
});

test('a running holder keeps its lock, and a killed one loses it at once', async (context) => {
  const store = new Store(scratchFolder());
  const canTake = (ms) => store.withLock(() => true, 'write', AbortSignal.timeout(ms)).catch(() => false);
  const holder = spawn(process.execPath, [USER, 'hold', store.root], { env: {} });
  context.after(() => holder.kill());
  await once(holder.stdout, 'data');
  assert.equal(await canTake(500), false);
  holder.kill();
  assert.equal(await canTake(5000), true);
});

test('four scans at once give what one gives', async () => {
  const project = scanned();
  const store = scratchFolder();
  const options = { cwd: project.root, env: project.env };
  await Promise.all(Array.from({ length: 4 }, () => run(process.execPath, [CLI, 'scan', '--store', store], options)));
  assert.deepEqual(project.json('lessons', '--store', store), project.json('lessons'));
  assert.equal(project.json('lessons').length, 1);
});

test('a scan that is killed is completed by the next', () => {
  const project = scanned();
  for (const nth of [5, 20, 40]) {
    const store = scratchFolder();
    const killed = project.cli(['scan', '--json', '--store', store], { env: withFault(project.env, `kill ${nth}`) });
    assert.deepEqual([wasKilled(killed), killed.stdout], [true, '']);
    project.json('scan', '--store', store);
    assert.deepEqual(project.json('lessons', '--store', store), project.json('lessons'));
  }
});

for (const exclusive of [false, true]) {
  test(`writes wait for a file that is ${exclusive ? 'locked' : 'open'} in another process`, async () => {
    const store = new Store(scratchFolder());
    const steps = [
      [() => store.writeText('log', 'new\n'), { log: 'new\n' }],
      [() => store.appendLines('log', [1]), { log: 'old\n1\n' }],
      [() => store.move('log', 'moved'), { moved: 'old\n' }],
    ];
    for (const [step, expected] of steps) {
      store.writeText('log', 'old\n');
      await holdBriefly(store.path('log'), { exclusive });
      step();
      assert.deepEqual(contentsOf(store.root), { ...expected, 'store.json': store.readText('store.json') });
    }
  });
}

test('a folder is removed once the file in it is closed', async () => {
  const store = new Store(scratchFolder());
  store.writeText('folder/log', 'old');
  await holdBriefly(store.path('folder/log'));
  store.remove('folder');
  assert.deepEqual(readdirSync(store.root), ['store.json']);
});

test('a file that stays open fails the scan by name, and the next scan has lost nothing', () => {
  const project = scanned();
  const file = project.store.path('lessons/mined.jsonl');
  const before = readFileSync(file, 'utf8');
  saveInHome(project, stumbling(project.root, 4));
  const release = holdOpen(file);
  const { status, stderr } = project.cli(['scan']);
  release();
  assert.deepEqual([status, readFileSync(file, 'utf8')], [1, before]);
  assert.ok(stderr.includes(`Could not write ${file}: another program has it open`), stderr);
  assert.doesNotMatch(Object.keys(contentsOf(project.store.root)).join(), /partial/);
  project.json('scan');
  assert.equal(project.json('lessons')[0].occurrences, 4);
});

test('the released store opens whole, outlasts a scan, and its applied rule can be undone', async () => {
  const fixture = join(ROOT, 'test/fixtures/store-1');
  const project = windowsProject({ name: 'bakery' });
  cpSync(join(fixture, 'store'), project.open().store.root, { recursive: true });
  project.write('AGENTS.md', readFileSync(join(fixture, 'AGENTS.after.md')));
  const { conversations, episodes, pendingProposals } = project.json('status');
  assert.deepEqual([conversations, episodes, pendingProposals, project.json('lessons', '--all').length], [8, 15, 3, 9]);
  assert.deepEqual(
    project.json('check').filter(({ level }) => level === 'error'),
    [],
  );

  assert.equal(project.json('scan').conversations, 8);
  assert.equal(project.json('lessons').find(({ id }) => id === 'mine-f87fa4e53afa').occurrences, 5);
  await undo(project.open(), { id: 'p-dc42ed521e24' });
  assert.equal(project.read('AGENTS.md'), readFileSync(join(fixture, 'store/archive/snap-1/AGENTS.md'), 'utf8'));
});

test('a forgotten conversation leaves no word, and no scan brings it back', () => {
  const project = scanned();
  assert.notDeepEqual(filesHolding(project.store.root, 'zanzibar'), []);
  assert.deepEqual(project.json('forget', project.secretId).left, []);
  assert.deepEqual([project.json('scan').conversations, filesHolding(project.store.root, 'zanzibar')], [2, []]);
});

test('forgetting the project names a locked file, and removes it the next time', () => {
  const project = scanned();
  const file = project.store.path(`conversations/digests/${project.secretId}.json`);
  const release = holdOpen(file, { exclusive: true });
  const { left } = project.json('forget', '--project');
  release();
  assert.deepEqual(left, [{ file, reason: 'it could not be changed: another program is using it' }]);
  assert.deepEqual([project.json('forget', '--project').left, filesHolding(project.store.root, 'zanzibar')], [[], []]);
});

test('the store under another spelling is not taken for a second store', () => {
  const project = scanned();
  const store = ['--store', withSmallDrive(project.store.root)];
  assert.doesNotMatch(project.cli(['status', ...store]).stdout, /Hooks use the store/);
  assert.deepEqual(project.json('forget', project.secretId, ...store).left, []);
});
