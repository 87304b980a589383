import assert from 'node:assert/strict';
import { readFileSync, rmSync } from 'node:fs';
import { test } from 'node:test';
import {
  briefFor,
  confirmLine,
  decideOnLesson,
  fileLandmines,
  readLessons,
  readProposals,
  returnedLandmines,
  scan,
} from '../../../src/core/app';
import { scratchFolder } from '../../support/scratch';
import { approve } from '../proposals/support';
import { code, repository } from './support';

const BASE = code('base');
const CACHED = BASE + code('cache');
const REASON = 'Prices went stale after every sale.';

function reverted(reason = REASON) {
  const repo = repository();
  repo.commit('Start', { 'src/a.js': BASE, 'src/b.js': code('other') });
  const revert = repo.revert(repo.commit('Cache prices in memory', { 'src/a.js': CACHED }), reason);
  const context = () => ({ project: repo.open() });
  const transcriptFolders = [scratchFolder()];
  return {
    repo,
    revert,
    context,
    bringBack: () => repo.commit('Cache prices in memory', { 'src/a.js': CACHED }),
    decide: (decision) => decideOnLesson(context(), { lessonId: readLessons(repo.open())[0].id, decision }),
    /** After a scan: the lesson's status, how many wait for a decision, and whether agents are told it. */
    async standing() {
      await scan(repo.open(), { transcriptFolders });
      const loaded = readFileSync(repo.open().store.path('cartographer/landmines.md'), 'utf8');
      const [briefed, filed] = [briefFor(context(), { files: ['src/a.js'] }).markdown, loaded].map((text) =>
        text.includes(REASON),
      );
      assert.equal(briefed, filed);
      return [readLessons(repo.open())[0].status, returnedLandmines(context()).length, briefed];
    },
  };
}

const [WARNS, ASKS, RESOLVED] = [
  ['active', 0, true],
  ['challenged', 1, false],
  ['resolved', 0, false],
];

for (const [way, bringBack] of Object.entries({
  'by reverting the revert': ({ repo, revert }) => repo.revert(revert),
  'under its old subject': (story) => story.bringBack(),
  'under another subject': ({ repo }) => repo.commit('Speed up checkout', { 'src/a.js': code('more') + CACHED }),
})) {
  test(`code that comes back ${way} is asked about, and told again only when the warning is kept`, async () => {
    const story = reverted();
    assert.deepEqual(await story.standing(), WARNS);
    const hash = bringBack(story).slice(0, 8);
    assert.deepEqual(await story.standing(), ASKS);
    assert.equal(returnedLandmines(story.context())[0].statusReason, `It landed again in ${hash}.`);
    assert.deepEqual(
      fileLandmines(story.context()).map(({ awaitsDecision }) => awaitsDecision),
      [true],
    );

    await story.decide('active');
    story.repo.commit('Add tax', { 'src/tax.js': code('tax') });
    assert.deepEqual(await story.standing(), WARNS);
    assert.equal(readLessons(story.repo.open())[0].statusReason, `It landed again in ${hash}. You kept the warning.`);
    story.repo.commit('Drop prices', { 'src/a.js': null });
    assert.deepEqual(await story.standing(), RESOLVED);
  });
}

test('a change that is fine now is warned of when it is reverted again, and asked about when it returns again', async () => {
  const { repo, standing, bringBack, decide } = reverted();
  await standing();
  const again = bringBack();
  await standing();
  await decide('resolved');
  assert.deepEqual(await standing(), RESOLVED);
  const second = repo.revert(again, REASON);
  assert.deepEqual(await standing(), WARNS);
  repo.revert(second);
  assert.deepEqual(await standing(), ASKS);
});

test('a landmine that was resolved by hand reopens when its change is reverted once more', async () => {
  const { repo, standing, bringBack, decide } = reverted();
  await standing();
  await decide('resolved');
  const again = bringBack();
  assert.deepEqual(await standing(), RESOLVED);
  repo.revert(again, REASON);
  assert.deepEqual(await standing(), WARNS);
});

test('an approved rule is proposed for retirement only once the person says that its change is fine', async () => {
  const { repo, context, standing, bringBack, decide } = reverted();
  await standing();
  const { lesson, proposal } = await confirmLine(context(), { id: readLessons(repo.open())[0].id });
  await approve(repo.open(), proposal);
  const retiring = () =>
    readProposals(repo.open())
      .filter(({ rule }) => rule?.text === null)
      .map(({ lessonId }) => lessonId);
  bringBack();
  await scan(repo.open(), { transcriptFolders: [scratchFolder()] });
  assert.deepEqual([returnedLandmines(context()).length, retiring()], [1, []]);
  await decide('resolved');
  await standing();
  assert.deepEqual(retiring(), [lesson.id]);
});

test('an open question outlasts the derived files, and lapses when the change is taken out again', async () => {
  const { repo, standing, bringBack } = reverted();
  await standing();
  const again = bringBack();
  await standing();
  for (const name of ['lessons/mined.jsonl', 'history/mined.json']) rmSync(repo.open().store.path(name));
  assert.deepEqual(await standing(), ASKS);
  repo.revert(again, REASON);
  assert.deepEqual(await standing(), WARNS);
});

test('nothing is asked about old history, a candidate, a dismissed landmine or deleted code', async () => {
  const [old, unsure, dismissed, deleted] = [reverted(), reverted(''), reverted(), reverted()];
  old.bringBack();
  assert.deepEqual([await old.standing(), await old.standing()], [RESOLVED, RESOLVED]);

  for (const story of [unsure, dismissed, deleted]) await story.standing();
  await dismissed.decide('dismissed');
  for (const story of [unsure, dismissed]) story.bringBack();
  deleted.repo.commit('Drop prices', { 'src/a.js': null });
  assert.deepEqual(
    [await unsure.standing(), await dismissed.standing(), await deleted.standing()],
    [RESOLVED, ['dismissed', 0, false], RESOLVED],
  );
});

test('a dependency that is added again is asked about at the terminal, where reopen keeps its warning', () => {
  const repo = repository();
  const listing = (dependencies) => ({ 'package.json': JSON.stringify({ dependencies }) });
  repo.commit('Start', listing({}));
  repo.commit('Add moment', listing({ moment: '2' }));
  repo.commit('Remove moment\n\nIt broke the bundle size check.', listing({}));
  repo.json('scan');
  const [{ id }] = repo.json('lessons');
  const hash = repo.commit('Format dates', listing({ moment: '2' })).slice(0, 8);
  const question = [
    'Back in the code: moment was tried and removed',
    '  It was taken out because: It broke the bundle size check.',
    `  It was added again in ${hash}. Agents are not warned of it until you decide.`,
    `  Run "reopen ${id}" to keep warning, or "resolve ${id}" if it is fine now.\n`,
  ].join('\n');
  const printed = (command) => repo.cli([command]).stdout;
  for (const command of ['scan', 'status', 'lessons']) assert.equal(printed(command).slice(-question.length), question);
  assert.deepEqual(
    repo.json('lessons').map(({ status, awaitsDecision }) => [status, awaitsDecision]),
    [['challenged', true]],
  );

  assert.match(repo.cli(['reopen', id]).stdout, /is kept as a warning/);
  assert.doesNotMatch(printed('scan'), /Back in the code/);
  assert.deepEqual(
    repo.json('brief', '--file', 'package.json').warnings.map(({ lessonId }) => lessonId),
    [id],
  );
});
