import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadReflection, saveReflectionDraft, startReflection } from '../../../src/core/app/reflections/begin';
import { skipAsShown, skipReflection } from '../../../src/core/app/reflections/episodes';
import { submitReflection } from '../../../src/core/app/reflections/finish';
import { readRetrospectives } from '../../../src/core/formats';
import { nextNudge } from '../../../src/extension/upkeep/nudge';
import { code } from '../history/support';
import { workplace } from './branches';
import { reflectAutomatically } from './support';

const LESSON = 'Add the totals last.';
const context = (repo) => ({ project: repo.open() });
const nudged = (repo) => nextNudge(context(repo), { skipped: [] })?.argument;
const failing = (times) => (transcript) => {
  for (let run = 0; run < times; run += 1) transcript.shell(`tool${run}`, `sh: 1: tool${run}: not found`, 127);
};

/** A scanned project with one run of commits, which waits. */
async function withRun() {
  const repo = workplace();
  await repo.scan();
  repo.commit('Add a basket', { 'basket.js': code('basket') });
  await repo.scan();
  const addCommit = (name = 'totals') => {
    repo.commit(`Add ${name}`, { [`${name}.js`]: code(name) });
    return repo.scan();
  };
  return { ...repo, id: repo.titled('Add a basket').id, addCommit };
}

test('a first scan offers the three costliest of the last week, and dealing with them brings up no others', async () => {
  const repo = workplace();
  const work = (name, failures) => repo.converse(name, { files: { [name]: 'x' }, more: failing(failures) });
  work('Long ago', 9);
  repo.wait(24 * 8);
  [1, 5, 0, 4, 2, 6, 0, 1].forEach((failures, index) => work(`Task ${index}`, failures));
  await repo.scan();
  assert.deepEqual(repo.waiting(), ['Task 5', 'Task 3', 'Task 1']);

  await skipReflection(context(repo), repo.titled('Task 5').id);
  await reflectAutomatically(repo.open(), repo.titled('Task 3'));
  saveReflectionDraft(context(repo), { episodeId: repo.titled('Long ago').id, draft: { lesson: LESSON } });
  assert.deepEqual(repo.waiting(), ['Task 1', 'Long ago']);

  for (const name of ['Cheap', 'Cheaper', 'Cheapest']) work(name, 0);
  await repo.scan();
  assert.deepEqual(repo.waiting(), ['Cheapest', 'Cheaper', 'Task 1', 'Long ago']);
  assert.equal(nudged(repo), repo.titled('Cheapest').id);
  await skipReflection(context(repo), repo.titled('Cheapest').id);
  assert.deepEqual(repo.waiting(), ['Cheaper', 'Task 1', 'Long ago']);
});

test('a commit made while the form is open is in the saved reflection', async () => {
  const repo = await withRun();
  await startReflection(context(repo), repo.id);
  await repo.addCommit();
  await submitReflection(context(repo), { episodeId: repo.id, draft: { lesson: LESSON } });
  const [{ actual, lesson }] = readRetrospectives(repo.open());
  assert.deepEqual(
    [actual, lesson, repo.waiting()],
    ['2 commits changed `basket.js` and `totals.js` (+6 −0).', LESSON, []],
  );
});

test('a commit that no scan had seen when the form was saved waits as new work', async () => {
  const repo = await withRun();
  await startReflection(context(repo), repo.id);
  repo.commit('Add totals', { 'totals.js': code('totals') });
  await submitReflection(context(repo), { episodeId: repo.id, draft: {} });
  await repo.scan();
  assert.deepEqual(repo.waiting(), ['Add totals']);
});

test('trouble that comes while the form is open makes the episode wait again, with what was typed', async () => {
  const repo = workplace();
  const from = repo.converse('Build the basket', { files: { 'basket.js': code('basket') } });
  await repo.scan();
  const { id } = repo.titled('Build the basket');
  await startReflection(context(repo), id);
  repo.converse('Now test it', { from, more: failing(1) });
  await repo.scan();
  await submitReflection(context(repo), {
    episodeId: id,
    draft: { lesson: LESSON, answers: { notes: { text: 'Slow' } } },
  });
  assert.equal(nudged(repo), id);
  await startReflection(context(repo), id);
  const { account, draft, answered } = await loadReflection(context(repo), id);
  assert.deepEqual([account.roadblocks.length, draft.lesson, answered.at(-1).answer], [1, LESSON, 'Slow']);
  await submitReflection(context(repo), { episodeId: id, draft });
  assert.deepEqual(repo.waiting(), []);
});

test('a conversation waits again when it does more after its reflection, and not for a word of thanks', async () => {
  const repo = workplace();
  const from = repo.converse('Build the basket', { files: { 'basket.js': code('basket') } });
  await repo.scan();
  await reflectAutomatically(repo.open(), repo.titled('Build the basket'));
  repo.converse('Thanks', { from, more: (transcript) => transcript.reply('Glad to help.') });
  await repo.scan();
  assert.deepEqual(repo.waiting(), []);
  repo.converse('One more thing', { from, files: { 'basket.js': code('more') } });
  await repo.scan();
  assert.deepEqual(repo.waiting(), ['Build the basket']);
});

test('a skip holds through an amend, and ends with the next commit, also one made while the form was open', async () => {
  const repo = await withRun();
  await skipReflection(context(repo), repo.id);
  repo.git('commit', '--amend', '-m', 'Add the basket');
  await repo.scan();
  assert.equal(nudged(repo), undefined);
  await repo.addCommit();
  assert.equal(nudged(repo), repo.id);

  await startReflection(context(repo), repo.id);
  await repo.addCommit('tax');
  await skipAsShown(context(repo), repo.id);
  assert.equal(nudged(repo), repo.id);
  await skipReflection(context(repo), repo.id);
  assert.equal(nudged(repo), undefined);
});

test("an earlier release's skip and retrospective cover the work up to their time", async () => {
  const repo = await withRun();
  repo.open().store.writeJson(`_logs/${repo.id}/skipped.json`, { at: repo.tick() });
  assert.deepEqual(repo.waiting(), []);
  await repo.addCommit();
  assert.equal(nudged(repo), repo.id);

  await reflectAutomatically(repo.open(), repo);
  repo.open().store.remove(`_logs/${repo.id}/reflected.json`);
  assert.deepEqual([repo.waiting(), repo.episodes()[0].reflected], [[], true]);
});
