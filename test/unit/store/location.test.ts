import assert from 'node:assert/strict';
import { existsSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import test from 'node:test';
import { scratchFolder, scratchProject } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';

test('subfolders, links and worktrees share a store, and namesakes do not', NEEDS_LINKS, () => {
  const project = scratchProject({ name: 'Café shop' });
  project.commit('Start', { 'src/a.rs': '' });
  const [worktree, link] = ['other tree', 'link'].map((name) => join(scratchFolder(), name));
  project.git(['worktree', 'add', '--quiet', '--detach', worktree]);
  symlinkSync(project.root, link);

  const { root } = project.open().store;
  assert.equal(dirname(root), join(project.home, '.forge-reflect/projects'));
  assert.match(root, /cafe-shop-[0-9a-f]{12}$/);
  for (const folder of [join(project.root, 'src'), worktree, link])
    assert.equal(project.open({ folder }).store.root, root);
  assert.equal(project.open({ folder: worktree }).root, worktree);
  assert.notEqual(scratchProject({ name: 'Café shop', home: project.home }).open().store.root, root);
  assert.equal(existsSync(root), false);
});

test('a folder keeps its store after git init', () => {
  const project = scratchProject({ git: false });
  const before = project.open();
  project.git(['init', '--quiet']);
  assert.deepEqual([before.repository, project.open().store.root], [undefined, before.store.root]);
});
