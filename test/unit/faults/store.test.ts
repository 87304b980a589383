import assert from 'node:assert/strict';
import { execFile, spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { promisify } from 'node:util';
import { checkProject } from '../../../src/core/app/check';
import { readPatterns } from '../../../src/core/app/reflections/patterns';
import { scan } from '../../../src/core/app/scan/scan';
import { readProposals } from '../../../src/core/formats/queue/records';
import { readLessons } from '../../../src/core/learn/catalogue';
import { readSignals } from '../../../src/core/observe/chronicle/signals';
import { readEpisodes } from '../../../src/core/observe/episodes/store';
import { STALE_LOCK_MS } from '../../../src/core/store/lock';
import { contentsOf } from '../../support/contents';
import { wasKilled, withFault } from '../../support/faults';
import { sampleProject } from '../../support/sample';
import { CLI, scratchFolder, writeFile } from '../../support/scratch';
import { NEEDS_SH } from '../../support/systems';

const project = sampleProject();

function scanWith(fault, store) {
  const env = withFault(project.env, fault);
  return project.cli(['scan', '--json', '--store', store], { env });
}

function ageLocks(store) {
  const past = new Date(Date.now() - STALE_LOCK_MS - 2000);
  mkdirSync(join(store, 'locks'), { recursive: true });
  for (const name of readdirSync(join(store, 'locks'))) utimesSync(join(store, 'locks', name), past, past);
}

function knowledgeIn(storePath) {
  const opened = project.open({ storePath });
  return {
    lessons: readLessons(opened),
    episodes: readEpisodes(opened),
    signals: readSignals(opened),
    proposals: readProposals(opened).map(({ title, status }) => [title, status]),
  };
}

// Only the very first scan also sets up Forge's home, which would add to the count.
project.json('scan');
const reference = scratchFolder();
const changes = Number(/changes (\d+)/.exec(scanWith('count Infinity', reference).stderr)[1]);
const expected = knowledgeIn(reference);

test('a scan killed at any of its writes is completed by the next', async () => {
  assert.ok(changes > 50 && expected.lessons.length > 3);
  // FORGE_TEST_STRIDE=1 tries every write, which takes a few minutes.
  for (let nth = 1; nth <= changes; nth += Number(process.env.FORGE_TEST_STRIDE ?? 7)) {
    const store = scratchFolder();
    assert.ok(wasKilled(scanWith(`kill ${nth}`, store)));
    ageLocks(store);
    await scan(project.open({ storePath: store }));
    assert.deepEqual(knowledgeIn(store), expected, `killed at write ${nth}`);
  }
});

test('a disk that fills up or turns read-only is named, and nothing is lost', () => {
  const faults = [
    ['ENOSPC', 0.3, /the disk is full/],
    ['ENOSPC', 0.8, /the disk is full/],
    ['EROFS', 0, /the disk is read-only/],
  ];
  for (const [code, when, cause] of faults) {
    const store = scratchFolder();
    const { status, stderr } = scanWith(`${code} ${Math.max(1, Math.round(changes * when))}`, store);
    assert.equal(status, 1);
    assert.match(stderr, cause);
    project.json('scan', '--store', store);
    assert.deepEqual(knowledgeIn(store), expected);
  }
});

test('a write that the system cuts short leaves the earlier file whole', NEEDS_SH, () => {
  const store = scratchFolder();
  project.json('scan', '--store', store);
  const mined = () => contentsOf(store)['lessons/mined.jsonl'];
  const before = mined();
  writeFile(join(store, 'lessons/mined.jsonl'), `${before}\n`);
  writeFile(join(store, 'scan.json'), contentsOf(store)['scan.json'].replace('"learnedFrom": "', '$&old'));
  // As on a nearly full disk, the system takes the first bytes without an error.
  const noSignal = '--import=data:text/javascript,process.on("SIGXFSZ",()=>{})';
  const limited = ['-c', 'ulimit -f 8; exec "$@"', 'sh', process.execPath, noSignal, CLI, 'scan', '--store', store];
  const { status, stderr } = spawnSync('sh', limited, { cwd: project.root, env: project.env, encoding: 'utf8' });
  assert.ok(before.length > 8192);
  assert.equal(mined(), `${before}\n`);
  assert.equal(status, 1);
  assert.match(stderr, /mined.jsonl: the file is larger than the system allows/);
  assert.doesNotMatch(Object.keys(contentsOf(store)).join(), /partial/);
});

test('a lock that a dead process left is taken over', () => {
  const store = scratchFolder();
  for (const name of ['scan', 'write']) mkdirSync(join(store, 'locks', name), { recursive: true });
  ageLocks(store);
  project.json('scan', '--store', store);
  assert.deepEqual([knowledgeIn(store), readdirSync(join(store, 'locks'))], [expected, []]);
});

test('eight writers on one store lose nothing and double nothing', async () => {
  const store = scratchFolder();
  const run = (...args) =>
    promisify(execFile)(process.execPath, [CLI, ...args, '--store', store], { cwd: project.root, env: project.env });
  await Promise.all(Array.from({ length: 8 }, () => run('scan')));
  assert.deepEqual(knowledgeIn(store), expected);
  assert.equal(contentsOf(store)['chronicle/signals.jsonl'], contentsOf(reference)['chronicle/signals.jsonl']);

  const notes = [1, 2].map((number) => {
    const folder = scratchFolder();
    writeFile(join(folder, 'landmines.md'), `## Active Landmines\n- **Note ${number}** — Mind it.\n`);
    return folder;
  });
  await Promise.all([
    run('scan'),
    ...notes.map((folder) => run('import', folder)),
    ...expected.episodes.slice(0, 5).map(({ id }) => run('reflect', id, '--auto')),
  ]);
  const opened = project.open({ storePath: store });
  assert.equal(readPatterns(opened).total, 5);
  assert.deepEqual(
    readLessons(opened)
      .map(({ title }) => title)
      .filter((title) => /^Note \d/.test(title))
      .sort(),
    ['Note 1', 'Note 2'],
  );
  assert.deepEqual(await checkProject(opened), []);
});

test('a store from a newer version is read, and never written', () => {
  writeFile(join(reference, 'store.json'), '{ "format": 999 }');
  const before = contentsOf(reference);
  const listed = project.cli(['lessons', '--all', '--json', '--store', reference]);
  assert.equal(JSON.parse(listed.stdout).length, expected.lessons.length);
  assert.match(listed.stderr, /newer Forge.*read-only/);

  for (const args of [['scan'], ['reflect', expected.episodes[0].id, '--auto'], ['forget', '--project']]) {
    const { status, stderr } = project.cli([...args, '--store', reference]);
    assert.equal(status, 1);
    assert.match(stderr, /newer Forge.*read-only/);
  }
  assert.deepEqual(project.json('brief', 'run pytest', '--store', reference).warnings.length > 0, true);
  const input = JSON.stringify({
    hook_event_name: 'SessionStart',
    session_id: 's',
    cwd: project.root,
    source: 'startup',
  });
  assert.equal(project.cli(['hook', '--store', reference], { input }).status, 0);
  assert.deepEqual(contentsOf(reference), before);
});
