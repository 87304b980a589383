import assert from 'node:assert/strict';
import { cpSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { LANDMINE_FILE } from '../../../src/core/learn/cartographer/entries';
import { renderLandmineFile } from '../../../src/core/learn/cartographer/landmine-file';
import { readLessons } from '../../../src/core/learn/catalogue';
import { recordDecision } from '../../../src/core/learn/decisions';
import { recordLandmine } from '../../../src/core/learn/recorded';
import { readEpisodes } from '../../../src/core/observe/episodes/store';
import { publish } from '../../../src/core/app/publish';
import { rescan, scan } from '../../../src/core/app/scan/scan';
import { contentsOf, filesHolding } from '../../support/contents';
import { sampleProject } from '../../support/sample';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';

const project = sampleProject();
const scanned = scratchFolder();
project.json('scan', '--store', scanned);

function copyOfStore() {
  const storePath = scratchFolder();
  cpSync(scanned, storePath, { recursive: true });
  return {
    storePath,
    open: () => project.open({ storePath }),
    run: (...args) => project.cli([...args, '--store', storePath]),
  };
}

test('a damaged store.json is named with its remedy, and stops nothing', () => {
  const lessons = project.json('lessons', '--store', scanned);
  const whole = '{ "format": 1 }\n';
  for (const [text, remedy, afterScan] of [
    ['', /A scan writes it again/, whole],
    ['{ "form\0\0', /A scan writes it again/, whole],
    ['<<<<<<< mine', /Delete it/, '<<<<<<< mine'],
  ]) {
    const { storePath, run } = copyOfStore();
    const file = writeFile(join(storePath, 'store.json'), text);
    const { status, stdout, stderr } = run('lessons', '--json');
    assert.deepEqual([status, JSON.parse(stdout), stderr.includes(file)], [0, lessons, true]);
    assert.match(stderr, remedy);
    assert.deepEqual([run('scan').status, readFileSync(file, 'utf8')], [0, afterScan]);
  }
});

test('a newer format is not taken for damage, even in a damaged file', () => {
  for (const text of ['{ "format": 2, "par', '{ "format": "2" }', '{ "format": 1.5 }']) {
    const { storePath, run } = copyOfStore();
    writeFile(join(storePath, 'store.json'), text);
    const before = contentsOf(storePath);
    const { status, stderr } = run('scan');
    assert.deepEqual([status, contentsOf(storePath)], [1, before]);
    assert.match(stderr, /newer Forge/);
  }
});

test('a computed file that was emptied is made again by the next scan, though nothing is new', async () => {
  const { storePath, open } = copyOfStore();
  await scan(open());
  const knowledge = () => [readLessons(open()), readEpisodes(open()), contentsOf(join(storePath, 'history'))];
  const expected = knowledge();
  for (const name of [
    'lessons/mined.jsonl',
    'episodes/episodes.jsonl',
    'history/activity.json',
    'history/reverted-lines.json',
  ]) {
    writeFile(join(storePath, name), '');
    await rescan(open());
    assert.deepEqual(knowledge(), expected, name);
  }
});

test('wherever landmines.md is cut, no half entry becomes a lesson, and the file is written again whole', async () => {
  const { storePath, open } = copyOfStore();
  const record = { title: 'Crème brûlée', rule: 'Chill it first.', deadEnds: ['a torch'], diagnosticPath: 'tasted it' };
  await recordLandmine(open(), { ...record, recordedBy: 'person' });
  recordDecision(open(), {
    lessonId: readLessons(open()).findLast(({ kind }) => kind === 'landmine').id,
    decision: 'resolved',
    reason: 'Mended.',
  });
  await publish(open());
  const file = join(storePath, 'cartographer/landmines.md');
  const [whole, expected, opened] = [readFileSync(file), readLessons(open()), open()];
  for (let length = 0; length < whole.length; length += 1) {
    writeFile(file, whole.subarray(0, length));
    const lessons = readLessons(opened);
    assert.deepEqual(lessons, expected, `cut at ${length}`);
    assert.equal(
      renderLandmineFile(opened.store.readText(LANDMINE_FILE), lessons, []),
      String(whole),
      `cut at ${length}`,
    );
  }
});

test('a cut entry is reported, and is still known when the next scan changes its lesson', async () => {
  const { storePath, open, run } = copyOfStore();
  const file = join(storePath, 'cartographer/landmines.md');
  writeFile(file, readFileSync(file, 'utf8').replace(/(?<=\(6 conv)[^]*/, ''));
  assert.match(run('lessons').stderr, /landmines.md:4: it is cut off here/);
  const more = scratchFolder();
  project
    .converse('another')
    .prompt('Test it')
    .shell('pytest tests -q', "E   ModuleNotFoundError: No module named 'sqlalchemy'", 4)
    .shell('uv run pytest tests -q', '2 passed')
    .save(more);
  await scan(open(), { transcriptFolders: [more] });
  assert.deepEqual(
    readLessons(open()).filter(({ source }) => source === 'manual'),
    [],
  );
  assert.match(readFileSync(file, 'utf8'), /\(7 conversations/);
});

const ENTRY = '- **Migrations** — Run the migration on production only after a backup was taken.';
const byHand = (opened) => readLessons(opened).flatMap(({ source, rule }) => (source === 'manual' ? rule : []));

async function storeWithEntry() {
  const store = copyOfStore();
  const file = join(store.storePath, LANDMINE_FILE);
  const edit = (change) => writeFile(file, change(readFileSync(file, 'utf8')));
  edit((text) => text.replace('## Active Landmines\n', `$&${ENTRY}\n`));
  await publish(store.open());
  return { ...store, file, edit };
}

test("wherever a person's entry is cut, it is not told", async () => {
  const { open, file } = await storeWithEntry();
  const [whole, opened] = [readFileSync(file, 'utf8'), open()];
  assert.deepEqual(byHand(opened), ['Run the migration on production only after a backup was taken.']);
  for (let length = 0; length <= ENTRY.length; length += 1) {
    writeFile(file, whole.slice(0, whole.indexOf(ENTRY) + length));
    assert.deepEqual(byHand(opened), [], `cut at ${length}`);
  }
});

for (const [touch, change, rule] of [
  [
    'completes it',
    (text) => text.replace('production', '$& on Mondays.'),
    'Run the migration on production on Mondays.',
  ],
  ['deletes the mark', (text) => text.replace(/.*cut off.*\n/, ''), 'Run the migration on production'],
]) {
  test(`a person's cut entry stays, is reported and is not told, until the person ${touch}`, async () => {
    const { storePath, open, run, file, edit } = await storeWithEntry();
    edit((text) => text.slice(0, text.indexOf(' only after')));
    for (let scans = 0; scans < 3; scans += 1) {
      assert.match(run('lessons').stderr, /landmines.md:4: it was cut off in this entry/);
      await scan(open());
      assert.deepEqual(filesHolding(storePath, 'migration on production'), [LANDMINE_FILE]);
    }
    assert.match(readFileSync(file, 'utf8'), /on production\n {2}<!-- cut off: .*\n- \*\*[^]*## Last Updated/);
    edit(change);
    await scan(open());
    assert.deepEqual([byHand(open()), run('lessons').stderr], [[rule], '']);
    assert.doesNotMatch(readFileSync(file, 'utf8'), /cut off/);
  });
}

test("an import or Forget does not make a person's cut entry look whole", async () => {
  const source = scratchFolder();
  writeFile(join(source, LANDMINE_FILE), '## Active Landmines\n- **Ovens** — Turn them down.\n');
  for (const [args, told] of [
    [['import', source], ['Turn them down.']],
    [['forget', '--project'], []],
  ]) {
    const { open, run, file, edit } = await storeWithEntry();
    edit((text) => text.slice(0, text.indexOf(' only after')));
    assert.equal(run(...args).status, 0);
    assert.deepEqual(byHand(open()), told);
    assert.match(readFileSync(file, 'utf8'), /Run the migration on production\n/);
  }
});

test('a whole landmines.md needs no final newline', async () => {
  const fresh = scratchProject().open();
  writeFile(fresh.store.path(LANDMINE_FILE), '## Active Landmines\n- **Ovens** — Turn them down');
  assert.deepEqual(byHand(fresh), ['Turn them down']);
  await scan(fresh);
  assert.deepEqual([byHand(fresh), fresh.store.problems], [['Turn them down'], []]);
  const { open, edit } = await storeWithEntry();
  edit(() => '## Last Updated\n\n## Resolved Landmines\n\n## Active Landmines\n- **Ovens** — Turn them down');
  assert.deepEqual(byHand(open()), ['Turn them down']);
});

test('a transcript folder that cannot be reached is skipped, and the rest is read', NEEDS_LINKS, async () => {
  const [missing, loop] = ['missing', 'loop'].map((name) => join(scratchFolder(), name));
  symlinkSync(loop, loop);
  const opened = project.open({ storePath: scratchFolder() });
  const first = await scan(opened, { transcriptFolders: [missing, project.transcripts, loop] });
  const skipped = [
    { file: missing, reason: 'it no longer exists' },
    { file: loop, reason: 'its links form a loop' },
  ];
  for (const state of [first, await rescan(opened)]) {
    const commits = Number(project.git(['rev-list', '--all', '--count']));
    assert.deepEqual([state.commits, state.conversations, state.skipped], [commits, 9, skipped]);
  }
  const typed = project.cli(['scan', '--transcripts', missing]);
  assert.deepEqual([typed.status, project.json('status').scannedAt], [2, null]);
});
