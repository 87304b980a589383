import assert from 'node:assert/strict';
import test from 'node:test';
import { draftRewording, readScorecards } from '../../../src/core/app/proposals/rules';
import { scan } from '../../../src/core/app/scan/scan';
import { readProposals } from '../../../src/core/formats/queue/records';
import { readLessons } from '../../../src/core/learn/catalogue';
import { sampleProject } from '../../support/sample';
import { approve, submit } from '../proposals/support';

const DAY = 86_400_000;
const APPROVED = Date.parse('2026-06-01T00:00:00Z');

/** The sample, with its first rule approved, and then one conversation a day for each of `later`. */
async function afterApproval(...later) {
  const sample = sampleProject({ now: APPROVED });
  const project = sample.open({ now: () => new Date(APPROVED) });
  await scan(project);
  await approve(
    project,
    readProposals(project).find(({ title }) => title.includes('pytest')),
  );
  later.forEach((act, index) =>
    act(sample.converse(`later ${index}`, APPROVED + (index + 1) * DAY).prompt('Carry on')).save(sample.transcripts),
  );
  await scan(project);
  return { sample, project, cards: () => readScorecards(project, readLessons(project)) };
}

const obeys = (transcript) => transcript.shell('uv run pytest tests -q', '24 passed');
const disobeys = (transcript) =>
  obeys(transcript.shell('pytest tests -q', "E   ModuleNotFoundError: No module named 'sqlalchemy'", 4));
const getsAwayWithIt = (transcript) => transcript.shell('pytest tests -q', '24 passed');
const doesOtherWork = (transcript) => transcript.shell('make docs', 'done');

test('a scorecard counts the chances in real conversations, and names who was told', async () => {
  const { cards } = await afterApproval(obeys, doesOtherWork, disobeys, obeys);
  const [{ before, after, verdict, deliveredTo, smallSample, path }] = cards();
  assert.equal(before.mistakes, 6);
  assert.deepEqual(
    [after, verdict, deliveredTo, smallSample, path],
    [{ chances: 3, mistakes: 1 }, 'observed', ['claude-code'], true, 'AGENTS.md'],
  );
});

test('a rule that keeps being broken can be guarded or reworded', async () => {
  const { sample, project, cards } = await afterApproval(disobeys, disobeys, disobeys);
  assert.deepEqual(
    cards().map(({ verdict, canGuard }) => [verdict, canGuard]),
    [['broken', true]],
  );

  await approve(
    project,
    await submit(project, draftRewording(project, readLessons(project)[0], 'Start every test run with `uv run`.')),
  );
  assert.deepEqual(sample.read('AGENTS.md').match(/^- .*/gm), ['- Start every test run with `uv run`.']);
  assert.deepEqual(
    cards().map(({ rule }) => rule),
    ['Start every test run with `uv run`.'],
  );
});

test('a rule whose mistake has stopped being one is proposed for retirement, and then has no scorecard', async () => {
  const { sample, project, cards } = await afterApproval(getsAwayWithIt, getsAwayWithIt);
  const retirement = readProposals(project).find(({ title }) => title.startsWith('Retire'));
  assert.deepEqual([cards()[0].verdict, retirement.status], ['disproved', 'pending']);

  await approve(project, retirement);
  assert.doesNotMatch(sample.read('AGENTS.md'), /pytest/);
  assert.deepEqual(cards(), []);
});
