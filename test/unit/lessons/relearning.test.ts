// What a scan does again, and what it leaves.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import test from 'node:test';
import { rescan, scan } from '../../../src/core/app/scan/scan';
import { readLessons } from '../../../src/core/learn/catalogue';
import { readEpisodes } from '../../../src/core/observe/episodes/store';
import { sampleProject } from '../../support/sample';
import { scratchFolder, scratchProject } from '../../support/scratch';

const afresh = (project) => {
  const store = scratchFolder();
  project.json('scan', '--store', store);
  return project.json('lessons', '--all', '--store', store);
};

test('a commit leaves the conversations alone, and gives the lessons of a first scan', () => {
  const project = sampleProject();
  const clues = project.open().store.path('cache/findings');
  project.json('scan');
  rmSync(clues, { recursive: true });
  project.commit('Add a price list', { 'bakery/list.py': 'PRICES = {"rye": 3}\n' });
  project.git(['revert', '--no-edit', 'HEAD']);
  project.json('scan');
  assert.equal(existsSync(clues), false);
  assert.deepEqual(project.json('lessons', '--all'), afresh(project));
});

test('a commit that changes what mining asked of the checkout is learned from', () => {
  const project = sampleProject();
  project.commit('Add settings', { 'config/app.yaml': 'debug: false\n' });
  for (const day of [1, 2, 3, 4]) {
    project
      .converse(`settings ${day}`, Date.now() - day * 86_400_000)
      .prompt('Look at the settings')
      .shell('cat config/app.yml', 'cat: config/app.yml: No such file or directory', 1)
      .shell('cat config/app.yaml', 'debug: false')
      .save(project.transcripts);
  }
  const status = () => {
    project.json('scan');
    return project.json('lessons', '--all').find(({ failing }) => failing?.includes('app.yml')).status;
  };
  assert.equal(status(), 'active');
  project.commit('Add the other name', { 'config/app.yml': 'debug: false\n' });
  assert.equal(status(), 'challenged');
  assert.deepEqual(project.json('lessons', '--all'), afresh(project));
});

test('a cached value that was altered is a miss', () => {
  const { store } = scratchProject().open();
  store.writeCache('sums', 'key', [1, 2]);
  assert.deepEqual([store.readCache('sums', 'key'), store.readCache('sums', 'other')], [[1, 2], undefined]);
  store.writeText('cache/sums.json', store.readText('cache/sums.json').replace('[1,2]', '[1,3]'));
  assert.equal(store.readCache('sums', 'key'), undefined);
});

test('a large store puts off mining one conversation until it is asked, or an hour has passed', async () => {
  const project = sampleProject();
  for (let index = 0; index < 300; index += 1)
    project.converse(`chat ${index}`).prompt(`What is loaf ${index}?`).reply('Rye.').save(project.transcripts);
  await scan(project.open());
  const meet = (name) =>
    project
      .converse(name)
      .prompt(`Test ${name}`)
      .shell('pytest tests -q', "E   ModuleNotFoundError: No module named 'sqlalchemy'", 4)
      .shell('uv run pytest tests -q', '2 passed')
      .save(project.transcripts);
  const met = () => readLessons(project.open()).find(({ rule }) => rule.includes('uv run')).occurrences;
  const rescanIn = (minutes) => rescan(project.open({ now: () => new Date(Date.now() + minutes * 60_000) }));
  const before = met();

  meet('rolls');
  await rescanIn(0);
  await rescanIn(30);
  assert.equal(met(), before);
  assert.ok(readEpisodes(project.open()).find(({ title }) => title === 'Test rolls').friction > 0);
  await rescanIn(61);
  assert.equal(met(), before + 1);

  meet('buns');
  await rescanIn(0);
  await scan(project.open());
  assert.equal(met(), before + 2);

  ['pies', 'tarts'].forEach(meet);
  await rescanIn(0);
  assert.equal(met(), before + 4);
});
