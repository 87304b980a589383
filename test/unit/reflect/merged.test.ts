import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { forgetOneConversation } from '../../../src/core/app/forget/forget';
import { readAccount } from '../../../src/core/app/reflections/account';
import { setTrajectoryCapture } from '../../../src/core/app/reflections/capture';
import { skipReflection } from '../../../src/core/app/reflections/episodes';
import { countedRetrospectives } from '../../../src/core/app/reflections/marks';
import { readPatterns } from '../../../src/core/app/reflections/patterns';
import { conversationsOf, readEpisodes, readSignals, readSprints } from '../../../src/core/observe';
import { contentsOf } from '../../support/contents';
import { code } from '../history/support';
import { COLLEAGUE, workplace } from './branches';
import { answer, reflectAutomatically } from './support';

const REQUESTS = ['Build the basket', 'Count the totals'];
const LIST = '\n\n* Add a basket\n\n* Add totals';

/** Two conversations on the branch `basket`, each with a commit. */
function withBranch(more = (transcript) => transcript) {
  const repo = workplace();
  repo.git('checkout', '-b', 'basket');
  const first = repo.converse(REQUESTS[0], { files: { 'basket.js': code('draft') }, subject: 'Add a basket', more });
  const files = { 'basket.js': code('basket'), 'totals.js': code('totals') };
  const last = repo.converse(REQUESTS[1], { files, subject: 'Add totals', more });
  return { ...repo, first, last };
}

async function squashed(more = undefined) {
  const repo = withBranch(more);
  repo.squash('basket', `Baskets (#12)${LIST}`);
  await repo.scan();
  return { ...repo, whole: repo.merged()[0] };
}

const onMain = (repo, ...args) => {
  repo.git('checkout', 'main');
  repo.git(...args);
};
const WAYS = {
  'a merge commit': (repo) => onMain(repo, 'merge', '--no-ff', 'basket'),
  'a fast-forward': (repo) => onMain(repo, 'merge', 'basket'),
  'a fast-forward that came by a pull': (repo) => onMain(repo, 'reset', '--hard', 'basket'),
  'a rebase merge': (repo) => {
    repo.git('checkout', 'main');
    repo.commit('Meanwhile', { 'other.js': code('other') }, COLLEAGUE);
    repo.git('-c', 'user.email=forge@example.com', 'cherry-pick', 'main..basket');
    repo.git('branch', '-D', 'basket');
  },
  "a squash with git's message": (repo) => {
    onMain(repo, 'merge', '--squash', 'basket');
    repo.git('commit');
    repo.git('branch', '-D', 'basket');
  },
  'a squash with a message of its own': (repo) => {
    onMain(repo, 'merge', '--squash', 'basket');
    repo.commit('Baskets');
  },
  'such a squash whose branch is deleted': (repo) => {
    onMain(repo, 'merge', '--squash', 'basket');
    repo.commit('Baskets');
    repo.git('branch', '-D', 'basket');
  },
  "a forge's squash": (repo) => repo.squash('basket', `Baskets (#12)${LIST}`),
};

for (const [way, merge] of Object.entries(WAYS)) {
  test(`${way} makes one episode of a branch and closes the sprint, whenever Forge first looks`, async () => {
    for (const watched of [false, true]) {
      const repo = withBranch();
      if (watched) await repo.scan();
      merge(repo);
      await repo.scan();
      const [whole, ...others] = repo.merged();
      assert.deepEqual([repo.titlesOf(whole).slice(0, 2), others, whole.lost], [REQUESTS, [], undefined]);
      assert.deepEqual(repo.waiting(), [whole.title]);
      assert.equal(readSprints(repo.open())[0].closedBy, 'merge');
      const { shipped } = await readAccount(repo.open(), whole);
      assert.equal(shipped.text, '2 commits changed `basket.js` and `totals.js` (+6 −0).');
    }
  });
}

test('the number that a conversation was given for its pull request finds a squash that lists nothing', async () => {
  const repo = workplace();
  repo.git('checkout', '-b', 'basket');
  repo.converse('Plan the basket', { more: (transcript) => transcript.shell('ls') });
  repo.converse('Build it', {
    files: { 'basket.js': code('basket') },
    subject: 'wip',
    more: (transcript) => transcript.shell('gh pr create --fill', 'https://example.com/shop/shop/pull/7'),
  });
  repo.squash('basket', 'Baskets (#7)');
  await repo.scan();
  assert.deepEqual(repo.merged().map(repo.titlesOf), [['Plan the basket', 'Build it']]);
});

test('runs of commits are merged work too, and a squash onto a changed file loses none of them', async () => {
  const repo = workplace();
  repo.commit('Prices', { 'prices.js': code('price', 20) }, COLLEAGUE);
  repo.git('checkout', '-b', 'basket');
  repo.commit('Add a basket', { 'prices.js': code('price', 21) });
  repo.wait(5);
  repo.commit('Add totals', { 'prices.js': code('price', 22) });
  await repo.scan();
  repo.git('checkout', 'main');
  repo.commit('Meanwhile', { 'prices.js': code('top') + code('price', 20) }, COLLEAGUE);
  repo.squash('basket', `Baskets (#12)${LIST}`);
  await repo.scan();
  assert.deepEqual(repo.merged().map(repo.titlesOf), [['Add a basket', 'Add totals']]);
  assert.deepEqual(
    readSignals(repo.open()).map(({ outcome }) => outcome),
    ['success', 'success'],
  );
});

test('a branch name that is used twice is two pieces of work', async () => {
  const repo = withBranch();
  repo.squash('basket', `Baskets (#12)${LIST}`);
  repo.git('checkout', '-b', 'basket');
  repo.converse('Round them', { files: { 'totals.js': code('round') }, subject: 'Add totals' });
  repo.converse('Round them down', { files: { 'totals.js': code('down') }, subject: 'Round down' });
  repo.squash('basket', 'Rounding (#13)\n\n* Add totals\n\n* Round down');
  await repo.scan();
  assert.deepEqual(repo.merged().map(repo.titlesOf), [['Round them', 'Round them down'], REQUESTS]);
});

test("work on the default branch, a picked commit and colleagues' squashes merge nothing and close no sprint", async () => {
  const repo = withBranch();
  repo.git('checkout', 'main');
  repo.git('cherry-pick', 'basket~1');
  repo.converse('Add tax', { files: { 'tax.js': code('tax') }, subject: 'Tax' });
  repo.converse('Mend tax', { files: { 'tax.js': code('mended') }, subject: 'Mend tax' });
  repo.commit(`Invoices (#20)${LIST}`, { 'invoice.js': code('invoice') }, COLLEAGUE);
  repo.commit('Other totals (#21)', { 'totals.js': code('theirs') }, COLLEAGUE);
  await repo.scan();
  assert.deepEqual([repo.merged(), readSprints(repo.open()).map(({ closedBy }) => closedBy)], [[], [undefined]]);
});

test('one conversation is no more than itself, though its squash closes the sprint, and so does one of your own', async () => {
  const repo = workplace();
  repo.git('checkout', '-b', 'basket');
  repo.converse('Build the basket', { files: { 'basket.js': code('basket') }, subject: 'Add a basket' });
  repo.squash('basket', 'Add a basket (#12)');
  await repo.scan();
  const [closed] = readSprints(repo.open());
  repo.commit('Written on another machine (#13)', { 'tax.js': code('tax') });
  await repo.scan();
  const sprints = readSprints(repo.open());
  assert.deepEqual(
    [repo.merged(), sprints[0], sprints.map(({ closedBy }) => closedBy)],
    [[], closed, ['merge', 'merge']],
  );
});

test('the account of merged work joins its conversations, and the command line serves it', async () => {
  const repo = await squashed((transcript) =>
    transcript.shell('npm test', 'sh: 1: vitest: not found', 127).shell('npm test'),
  );
  const { whole } = repo;
  const { intent, repeats, roadblocks, cost } = await readAccount(repo.open(), whole);
  assert.deepEqual(
    [intent.text, repeats[0].text, roadblocks.map(({ count }) => count), cost.prompts, cost.calls, cost.tokens.output],
    ['Baskets (#12)', 'Ran `npm test` 4 times, and 2 failed', [2], 2, 9, 9 * 120],
  );
  assert.deepEqual(
    conversationsOf(repo.open(), whole).map(({ title }) => title),
    REQUESTS,
  );
  assert.deepEqual(repo.json('episodes').find(({ kind }) => kind === 'merged').parts, whole.parts);
  assert.match(repo.json('dossier', 'reflection', whole.id).text, /Build the basket[^]*Count the totals/);
  assert.match(repo.json('reflect', whole.id, '--auto').retrospective, /baskets-12\.md$/);
});

test('nothing is counted twice, and what a person said of a part outranks what Forge inferred of the whole', async () => {
  const repo = await squashed();
  const { whole } = repo;
  const counted = () => countedRetrospectives(repo.open()).map(({ episodeId }) => episodeId);
  await answer(repo.open(), repo.titled(REQUESTS[0]));
  await setTrajectoryCapture({ project: repo.open() }, true);
  const signals = readSignals(repo.open());
  await reflectAutomatically(repo.open(), whole);
  assert.deepEqual(counted(), [whole.parts[0]]);
  await answer(repo.open(), whole);
  await repo.scan();
  const project = repo.open();
  assert.deepEqual([counted(), readPatterns(project).total, readSignals(project)], [[whole.id], 1, signals]);
  assert.ok(!project.store.exists('trajectories/trajectory_samples.jsonl'));
  assert.ok(!JSON.stringify([readEpisodes(project), readSprints(project)]).includes(whole.id));
});

test('a conversation that goes on after the merge stays a part, and waits by itself once the whole is dealt with', async () => {
  const repo = await squashed();
  await skipReflection({ project: repo.open() }, repo.whole.id);
  assert.deepEqual(repo.waiting(), []);
  for (const name of ['tax', 'post'])
    repo.converse(`Now ${name}`, { from: repo.last, files: { [`${name}.js`]: code(name) }, subject: name });
  await repo.scan();
  assert.deepEqual([repo.merged().map(({ parts }) => parts), repo.waiting()], [[repo.whole.parts], [REQUESTS[1]]]);

  const before = repo.episodes();
  for (const name of ['episodes/merged.jsonl', 'episodes/episodes.jsonl', 'history', 'cache'])
    rmSync(repo.open().store.path(name), { recursive: true });
  await repo.scan();
  assert.deepEqual(repo.episodes(), before);
});

test('forgetting one conversation takes its words out of the reflection on the whole', async () => {
  const repo = withBranch();
  const gone = repo.converse('Rename the totals', {
    files: { 'totals.js': code('named') },
    subject: 'Rename',
    more: (transcript) => transcript.shell('npm run zanzibar', 'npm error Missing script: "zanzibar"', 1),
  });
  onMain(repo, 'merge', '--no-ff', 'basket');
  await repo.scan();
  const [whole] = repo.merged();
  await reflectAutomatically(repo.open(), whole);
  const stored = () => Object.entries(contentsOf(repo.open().store.root));
  assert.ok(stored().some(([name, text]) => name.includes(whole.id) && text.includes('zanzibar')));
  await forgetOneConversation(repo.open(), gone.id);
  const traces = stored().filter(([name, text]) => (name + text).includes('zanzibar'));
  assert.deepEqual(traces, []);
  assert.deepEqual(
    repo.merged().map(({ id, reflected }) => [id, reflected]),
    [[whole.id, false]],
  );
  assert.ok(!repo.open().store.readText('chronicle/facts.jsonl').includes(whole.id));
});
