import assert from 'node:assert/strict';
import { existsSync, readdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { readEpisodes } from '../../../src/core/observe/episodes/store';
import { scratchFolder } from '../../support/scratch';
import { NEEDS_SH } from '../../support/systems';
import { code, loggingGit, repository } from './support';

function withRevert() {
  const repo = repository({ name: 'naïve shop' });
  repo.commit('Start', { 'a.js': code('a') });
  repo.revert(repo.commit('Cache prices', { 'a.js': code('a') + code('cache') }), 'Prices went stale.');
  return repo;
}

function cloneOf(repo, ...flags) {
  const folder = join(scratchFolder(), 'clone');
  repo.git('config', 'uploadpack.allowFilter', 'true');
  repo.git('clone', ...flags, pathToFileURL(repo.root).href, folder);
  return folder;
}

test(
  'no git runs while nothing changes, the index is never written, and a later scan equals a fresh one',
  NEEDS_SH,
  async () => {
    const repo = withRevert();
    const { gitPath, takeCalls } = loggingGit();
    const index = () => statSync(join(repo.root, '.git/index')).mtimeMs;
    // A stale entry is what would make a plain `git status` lock and rewrite the index.
    utimesSync(join(repo.root, 'a.js'), 1, 1);
    const written = index();
    const first = await repo.learn(undefined, { gitPath });
    assert.ok(takeCalls().length > 0);
    assert.equal(index(), written);

    assert.deepEqual(await repo.learn(undefined, { gitPath }), first);
    assert.deepEqual(takeCalls(), []);

    repo.git('checkout', '-b', 'topic');
    await repo.learn(undefined, { gitPath });
    assert.deepEqual(
      takeCalls().filter((call) => /--ignore-missing|diff-tree/.test(call)),
      [],
      'known commits are not read again',
    );

    repo.revert(repo.commit('Pool connections', { 'b.js': code('pool') }));
    const later = await repo.learn();
    assert.equal(later.lessons.length, 2);
    assert.deepEqual(await repo.learn(undefined, { storePath: scratchFolder() }), later);
  },
);

test("a file that git has lost is named in git's own words", async () => {
  const repo = repository();
  repo.commit('Add a', { 'a.js': code('a') });
  const added = repo.commit('Add b', { 'b.js': code('b') });
  const blob = repo.git('rev-parse', 'HEAD:b.js');
  repo.commit(`Revert "Add b"\n\nThis reverts commit ${added}.`, { 'b.js': null });
  rmSync(join(repo.root, '.git/objects', blob.slice(0, 2), blob.slice(2)));
  assert.match((await repo.learn()).notes.join(), new RegExp(`fatal: unable to read ${blob}`));
});

test('no repository, no commits and no git each give a note, and a failure keeps what was learned', async () => {
  assert.match((await repository({ git: false }).learn()).notes.join(), /not a git repository/);
  assert.deepEqual((await repository().learn()).notes, ['This repository has no commits yet.']);

  const repo = withRevert();
  const { lessons } = await repo.learn();
  repo.open().store.writeText('history/mined.json', '{ torn');
  assert.deepEqual((await repo.learn()).lessons, lessons);
  const episodes = readEpisodes(repo.open());
  const hash = repo.commit('More', { 'b.js': code('b') });
  const missing = await repo.learn(undefined, { gitPath: join(repo.root, 'absent') });
  assert.match(missing.notes.join(), /Git was not found.*is kept/);
  rmSync(join(repo.root, '.git/objects', hash.slice(0, 2), hash.slice(2)));
  const damaged = await repo.learn();
  assert.match(damaged.notes.join(), /could not be read/);
  assert.deepEqual([missing.lessons, damaged.lessons, readEpisodes(repo.open())], [lessons, lessons, episodes]);
});

test('shallow and partial clones give a note and the revert, and nothing is fetched', async () => {
  const repo = withRevert();
  const shallow = cloneOf(repo, '--depth=1');
  const cut = await repo.learn(shallow);
  assert.match(cut.notes.join(), /shallow clone/);
  assert.deepEqual(
    cut.lessons.map(({ title, paths }) => [title, paths]),
    [['Cache prices (reverted)', []]],
  );
  repo.git('-C', shallow, 'fetch', '--unshallow');
  const whole = await repo.learn(shallow);
  assert.deepEqual([whole.commits, whole.notes, whole.lessons[0].paths], [3, [], ['a.js']]);

  for (const filter of ['blob:none', 'tree:0']) {
    const partial = cloneOf(repo, `--filter=${filter}`);
    const packs = () => readdirSync(join(partial, '.git/objects/pack'));
    const before = packs();
    const { notes, lessons } = await repo.learn(partial);
    assert.match(notes.join(), /^This is a partial clone/);
    assert.deepEqual([lessons[0].error, packs()], ['Prices went stale.', before]);
  }
});

test('worktrees, a branch switch and a detached HEAD change no lesson, episode or signal', async () => {
  const repo = withRevert();
  const linked = join(scratchFolder(), 'linked tree');
  repo.git('worktree', 'add', '--detach', linked, 'HEAD~1');
  repo.git('-C', linked, 'commit', '--allow-empty', '-m', 'Detached work');
  const seenFrom = async (folder) => {
    const { lessons, commits } = await repo.learn(folder);
    const project = repo.open(folder);
    return [commits, lessons, readEpisodes(project), project.store.readText('chronicle/signals.jsonl')];
  };
  const first = await seenFrom(linked);
  assert.deepEqual([first[0], first[1][0].status, first[2][0].title], [4, 'active', 'Detached work']);
  repo.git('checkout', '-b', 'old', 'HEAD~2');
  assert.deepEqual(await seenFrom(repo.root), first);
  repo.git('checkout', '--detach', 'main~1');
  assert.deepEqual(await seenFrom(linked), first);
});

test('rewritten and pruned history keeps the ids of lessons and episodes', async () => {
  const repo = withRevert();
  const [lesson] = (await repo.learn()).lessons;
  const [episode] = readEpisodes(repo.open());
  repo.git('rebase', '--force-rebase', '--root');
  repo.git('update-ref', '-d', 'ORIG_HEAD');
  repo.git('reflog', 'expire', '--expire=all', '--all');
  repo.git('gc', '--prune=now');
  assert.throws(() => repo.git('cat-file', '-e', lesson.evidence[0].ref));
  const { lessons, commits, notes } = await repo.learn();
  assert.deepEqual([commits, notes, lessons.map(({ id }) => id)], [3, [], [lesson.id]]);
  assert.equal(lessons[0].evidence[1].ref, repo.git('rev-parse', 'HEAD'));
  assert.deepEqual(
    readEpisodes(repo.open()).map(({ id, commits }) => [id, commits.length]),
    [[episode.id, 3]],
  );
});

test('a submodule is a project of its own, and only a path to its parent', async () => {
  const [inner, outer] = [withRevert(), repository()];
  outer.git('-c', 'protocol.file.allow=always', 'submodule', 'add', inner.root, 'vendor/shop');
  outer.commit('Add the shop');
  const submodule = join(outer.root, 'vendor/shop');
  const [parent, child] = [await outer.learn(), await outer.learn(submodule)];
  assert.deepEqual([parent.commits, parent.notes, parent.lessons], [1, [], []]);
  assert.deepEqual([child.commits, child.notes, child.lessons.length], [3, [], 1]);
});

test("a repository's settings neither change the result nor run a program", async () => {
  const repo = withRevert();
  const plain = await repo.learn(undefined, { storePath: scratchFolder() });
  const marker = join(scratchFolder(), 'ran');
  repo.write('.git/info/attributes', '* diff=odd\n');
  const settings = {
    'diff.noprefix': 'true',
    'log.showRoot': 'false',
    'color.ui': 'always',
    'format.pretty': 'oneline',
    'i18n.logOutputEncoding': 'UTF-16',
  };
  for (const name of ['diff.external', 'diff.odd.textconv', 'core.fsmonitor']) settings[name] = `touch ${marker}; true`;
  for (const entry of Object.entries(settings)) repo.git('config', ...entry);
  assert.deepEqual(await repo.learn(), plain);
  assert.equal(existsSync(marker), false);
});
