import assert from 'node:assert/strict';
import test from 'node:test';
import {
  pendingProposals,
  proposeConnection,
  proposeSharing,
  readLessons,
  rejectProposal,
  unseenLessons,
  whatApplies,
  forgetProject,
} from '../../../src/core/app';
import { guessesEnding, skipsUv } from '../audit/support';
import { shop } from './support';

const standing = ({ steps }) => steps.map(({ kind, open }) => `${kind}: ${open?.action ?? 'done'}`);
const titles = (lessons) => lessons.map(({ title }) => title);
const UV = '`pytest` cannot find the module `sqlalchemy`';
const ENDING = '`.lint.yml` does not exist';

test('the findings come with their cost, and the steps are done one after another', async () => {
  const project = shop();
  project.talk(7, skipsUv);
  project.talk(4, guessesEnding, 40);
  assert.equal(await project.look(), undefined);
  await project.scan();

  const first = await project.look();
  assert.deepEqual(
    first.findings.map(({ title, support, lost, proposal }) => [title, support, lost.calls, proposal.category]),
    [
      [UV, '7 conversations', 7, 'rule'],
      [ENDING, '4 conversations', 4, 'repair'],
    ],
  );
  assert.deepEqual(
    [first.toll.mistakes, first.toll.calls, first.groundwork, first.news],
    [2, 11, undefined, undefined],
  );
  assert.deepEqual(standing(first), [
    'review: Review 2 Proposals',
    'deepen: Deepen with Your Agent',
    'connect: Connect Claude Code',
    'share: Share This Lesson',
  ]);

  const [repair, rule] = pendingProposals(project.open());
  await project.approve(repair.id);
  await rejectProposal(project.open(), rule.id, 'We are leaving uv');
  const [, , connect, share] = (await project.look()).steps;
  await project.approve(
    (await proposeConnection(project.context(), { label: connect.open.subject, connect: true })).id,
  );
  await project.approve((await proposeSharing(project.context(), [share.open.subject]))[0]);

  const last = await project.look();
  assert.deepEqual(standing(last), ['review: done', 'deepen: Deepen with Your Agent', 'connect: done', 'share: done']);
  assert.deepEqual(
    last.findings.map(({ title, proposal, isShared }) => [title, proposal.status, isShared]),
    [[ENDING, 'applied', true]],
  );
});

test('with no transcripts it leads with the audit and what git took back, and names the agent by its files', async () => {
  const project = shop({
    'GEMINI.md': 'Build with `scripts/build.sh`.\n',
    'docs/AGENTS.md': 'See `scripts/build.sh`.\n',
    'scripts/build.sh': 'true\n',
  });
  project.commit('Drop the script', { 'scripts/build.sh': null });
  const cached = project.commit('Cache prices in memory', {
    'prices.py': 'CACHE = {}\ndef cached_price(item):\n    return CACHE[item]\n',
  });
  project.commit(
    `Revert "Cache prices in memory"\n\nThis reverts commit ${cached}.\n\nPrices went stale between workers.`,
    { 'prices.py': null },
  );
  await project.scan();

  const { hasFewTranscripts, groundwork, findings, agents } = await project.look();
  assert.deepEqual([hasFewTranscripts, findings], [true, []]);
  const messages = groundwork.audit.map(({ message }) => message);
  assert.equal(messages.filter((message) => message.includes('scripts/build.sh')).length, 1);
  assert.ok(groundwork.audited > messages.length);
  assert.match(titles(groundwork.reverts).join(), /^Cache prices in memory/);
  assert.deepEqual(
    agents.map(({ name, standing }) => `${name} ${standing}`),
    ['Claude Code absent', 'Gemini CLI absent'],
  );
});

test('a later visit says what is new, what got worse and what stopped', async () => {
  const project = shop();
  const reads = (talk) => talk.shell('cat .lint.yaml', 'rules: all');
  const passes = (talk) => talk.shell('uv run pytest -q', '2 passed');
  const lacksMake = (talk) => talk.shell('make lint', 'bash: make: command not found', 127).shell('gmake lint', 'ok');
  project.talk(10, (talk) => passes(guessesEnding(talk)), 70);
  project.talk(3, skipsUv, 58);
  project.talk(12, passes, 54);
  await project.scan();
  assert.equal((await project.look()).news, undefined);
  assert.equal((await project.look(1)).news, undefined);

  project.talk(12, (talk) => lacksMake(reads(skipsUv(talk))), 13);
  await project.scan();
  const unseen = () => titles(unseenLessons(readLessons(project.open()), project.visits()));
  assert.match(unseen().join(), /^`make` is not on the PATH[^,]*$/);

  const { news } = await project.look(24);
  assert.deepEqual(
    [news.conversations, news.fresh.length, titles(news.worse), titles(news.stopped)],
    [12, 1, [UV], [ENDING]],
  );
  assert.deepEqual(news.stopped[0].rates.after, { chances: 12, mistakes: 0 });
  assert.match(news.ratesFrom, /^\d{4}-\d\d-\d\d$/);
  assert.deepEqual(unseen(), []);
  // A second glance keeps the news, and the next day's visit does not.
  assert.equal((await project.look(25)).news.fresh.length, 1);
  assert.deepEqual((await project.look(48)).news.fresh, []);
});

test('visits from before a Forget, or of no known shape, are no baseline', async () => {
  const project = shop();
  project.talk(3, skipsUv);
  await project.scan();
  await project.look();
  await forgetProject(project.open());
  project.talk(3, guessesEnding, 20);
  await project.scan();
  assert.deepEqual(unseenLessons(readLessons(project.open()), { last: 'yesterday' }), []);
  assert.equal((await project.look(24)).news, undefined);
});

test('commands apply once there is something for them', async () => {
  const project = shop();
  const applying = async () =>
    Object.entries(await whatApplies(project.context())).flatMap(([name, applies]) => (applies ? name : []));
  assert.deepEqual(await applying(), []);
  project.talk(3, skipsUv);
  const rule = (await project.scan()).find(({ category }) => category === 'rule');
  assert.deepEqual(await applying(), ['store', 'lessons', 'shareable', 'proposals', 'guards', 'episodes']);
  await project.approve(rule.id);
  project.git(['remote', 'add', 'origin', project.home]);
  assert.deepEqual(await applying(), [
    'store',
    'lessons',
    'shareable',
    'proposals',
    'applied',
    'rules',
    'guards',
    'episodes',
    'remote',
  ]);
});

test('repeats with no known cure are shown as candidates, and a missing git hides no command', async () => {
  const project = shop();
  project.talk(12, (talk) => talk.shell('frobnicate', 'bash: frobnicate: command not found', 127));
  await project.scan();
  const { findings, sure } = await project.look();
  assert.deepEqual(
    [sure, findings.map(({ support, doubt }) => [support, typeof doubt])],
    [0, [['12 conversations', 'string']]],
  );

  project.git(['remote', 'add', 'origin', project.home]);
  const { lessons, pooled } = await whatApplies(project.context({ gitPath: `${project.home}/absent` }));
  assert.deepEqual([lessons, pooled], [true, false]);
});
