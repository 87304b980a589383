import assert from 'node:assert/strict';
import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { remoteKey } from '../../../src/core/observe/transcripts/remotes';
import { scratchFolder, scratchProject, writeFile } from '../../support/scratch';
import { codex, ingest, jsonl } from './support';

const REMOTE = 'git@example.com:team/shop.git';

function setUp(remote = REMOTE) {
  const project = scratchProject({ name: 'shop' });
  const commit = project.commit('Start', { 'api/a.go': '' });
  if (remote) project.git(['remote', 'add', 'origin', remote]);
  const x = codex();
  const edit = (id, top) => x.call(id, 'apply_patch', { input: `*** Begin Patch\n*** Update File: ${top}/api/a.go` });
  const rollout = (id, top, git = {}, cwd = top) =>
    writeFile(
      join(project.home, `.codex/sessions/${id}.jsonl`),
      jsonl([x.meta(id, cwd, { git: { commit_hash: commit, repository_url: REMOTE, ...git } }), edit(id, top)]),
    );
  const found = async (options = {}) =>
    (await ingest(project, undefined, options)).all.map(
      ({ id, events }) => `${id} ${events.flatMap(({ paths }) => paths)}`,
    );
  return { project, rollout, edit, found };
}

test('a conversation whose checkout is gone is the project’s when it names its remote and one of its commits', async () => {
  const { project, rollout, found } = setUp();
  const gone = (name) => join(project.home, '.codex/worktrees', name);
  const [clone, emptied] = [join(scratchFolder(), 'shop'), gone('emptied')];
  project.git(['clone', '--quiet', project.root, clone]);
  project.git(['init', '--quiet', project.home]);
  mkdirSync(emptied, { recursive: true });
  rollout('removed', gone('a1/shop'), { repository_url: 'https://dev:hunter22@example.com/team/shop' });
  rollout('subfolder', gone('b2/task'), {}, gone('b2/task/api'));
  rollout('emptied', emptied);
  rollout('clone', clone);
  rollout('in-clone', join(clone, '.worktrees/gone'));
  rollout('fork', gone('c3/shop'), { repository_url: 'git@example.com:other/shop.git' });
  rollout('namesake', gone('d4/shop'), { commit_hash: 'f'.repeat(40) });
  rollout('no-remote', gone('e5/shop'), { repository_url: undefined });
  rollout('no-hash', gone('f6/shop'), { commit_hash: 'HEAD' });
  const expected = ['removed api/a.go', 'subfolder api/a.go', 'emptied api/a.go'];
  assert.deepEqual(await found(), expected);
  assert.deepEqual(await found(), expected);
});

test('it is judged once git can be asked and the checkout has gone, and read on when it grows', async () => {
  const { project, rollout, edit, found } = setUp('');
  const copy = join(scratchFolder(), 'task');
  project.git(['clone', '--quiet', project.root, copy]);
  const file = rollout('late', copy, { repository_url: undefined });
  assert.deepEqual(await found(), []);
  rmSync(copy, { recursive: true });
  assert.deepEqual(await found({ gitPath: join(copy, 'no-git') }), []);
  assert.deepEqual(await found(), ['late api/a.go']);
  appendFileSync(file, jsonl([edit('again', copy)]));
  assert.deepEqual(await found(), ['late api/a.go,api/a.go']);
});

test('a remote is the same however its address is spelled', () => {
  const same = ['https://example.com/team/shop', 'ssh://git@Example.com:2222/team/shop.git/', 'example.com:/team/shop'];
  const others = ['https://example.org/team/shop', 'git@example.com:team/shop-old.git'];
  assert.deepEqual(
    [...same, ...others].map((address) => remoteKey(address) === remoteKey(REMOTE)),
    [true, true, true, false, false],
  );
});
