// What a scan does again, and what it leaves.
import assert from 'node:assert/strict';
import { existsSync, rmSync } from 'node:fs';
import test from 'node:test';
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
