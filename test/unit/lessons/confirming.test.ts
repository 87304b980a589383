import assert from 'node:assert/strict';
import { test } from 'node:test';
import { confirmLine, takeBackConfirmation } from '../../../src/core/app/proposals/confirm';
import { editProposal, rejectProposal } from '../../../src/core/app/proposals/decide';
import { readProposals, requireProposal } from '../../../src/core/formats/queue/records';
import { readLessons } from '../../../src/core/learn/catalogue';
import { earlierWordings } from '../../../src/core/learn/confirmations';
import { contentsOf } from '../../support/contents';
import { contextOf } from '../../support/context';
import { addSecretConversation, sampleProject } from '../../support/sample';
import { programsHolding } from '../../support/programs';
import { scratchProject } from '../../support/scratch';
import { approve, lessonOf } from '../proposals/support';
import { candidateOf, mine, proposalsOf, toldAtStart } from './support';

const MINED = 'Run `buf` through `mise exec`.';
const TYPED = 'Generate code with `make proto`.';

async function projectWith(...lessons) {
  const project = scratchProject();
  await mine(project, lessons);
  return {
    ...project,
    confirm: (id, typed) => confirmLine(contextOf(project.open()), { id, typed }),
    takeBack: (id) => takeBackConfirmation(contextOf(project.open()), id),
    lessons: () => readLessons(project.open()).map(({ id, confidence, rule }) => [id, confidence, rule]),
  };
}

test('a confirmed candidate is told and proposed whatever its evidence, until that is taken back', async () => {
  const once = candidateOf('buf', { occurrences: 1 });
  const project = await projectWith(once);
  for (const round of [1, 2]) {
    await project.confirm('buf');
    await mine(project, [once]);
    assert.deepEqual(project.lessons(), [['buf', 'sure', MINED]], `round ${round}`);
    assert.deepEqual(proposalsOf(project), [['buf', 'pending', MINED]]);
    assert.ok(toldAtStart(project).includes(MINED));

    await project.takeBack('buf');
    await mine(project, [once]);
    assert.deepEqual(project.lessons(), [['buf', 'candidate', MINED]]);
    assert.equal(project.json('proposals').length, 0);
    assert.equal(toldAtStart(project), '');
  }
});

test('what was confirmed stays as it read when the miner rewords it', async () => {
  const project = await projectWith(candidateOf('buf'));
  await project.confirm('buf');
  await mine(project, [candidateOf('buf', { rule: 'Delete `buf`.' })]);
  assert.deepEqual(project.lessons(), [['buf', 'sure', MINED]]);
  assert.deepEqual(proposalsOf(project), [['buf', 'pending', MINED]]);
});

test('a candidate with no cure takes a line, which is kept after it is taken back', async () => {
  const project = await projectWith(candidateOf('buf', { fix: null, rule: '`buf` is not found.' }));
  await assert.rejects(project.confirm('buf'), /what an agent should do/);
  await assert.rejects(project.confirm('buf', ' \n'), /what an agent should do/);
  await project.confirm('buf', TYPED);
  assert.deepEqual(proposalsOf(project), [['buf', 'pending', TYPED]]);
  assert.match(project.open().store.readText('cartographer/landmines.md'), /buf fails\*\* — Generate code/);
  await project.takeBack('buf');
  assert.deepEqual(earlierWordings(project.open(), readLessons(project.open())[0]), [TYPED]);
});

test("the person's line outranks a later click when lessons merge, and outlasts the lesson", async () => {
  const [buf, protoc] = [candidateOf('buf'), candidateOf('protoc', { score: 9 })];
  const project = await projectWith(buf, protoc);
  await project.confirm('buf', TYPED);
  await project.confirm('protoc');
  const merged = candidateOf('merged', { sightings: [...buf.sightings, ...protoc.sightings] });
  await mine(project, [merged]);
  assert.deepEqual(project.lessons(), [['protoc', 'sure', TYPED]]);
  await project.takeBack('buf');
  assert.deepEqual(project.lessons(), [['protoc', 'candidate', merged.rule]]);

  await project.confirm('protoc', TYPED);
  await mine(project, []);
  assert.deepEqual(project.lessons(), [['protoc', 'sure', TYPED]]);
  assert.ok(toldAtStart(project).includes(TYPED));
  await project.takeBack('protoc');
  assert.deepEqual(project.lessons(), []);
});

test('a line typed for a lesson that has just gone becomes a note', async () => {
  const project = await projectWith();
  const { lesson } = await project.confirm('gone', TYPED);
  assert.deepEqual(project.lessons(), [[lesson.id, 'sure', TYPED]]);
});

test("one machine's quirk is told and never proposed, also when it once had a draft", async () => {
  const project = await projectWith(lessonOf('buf'));
  const quirks = [candidateOf('buf', { scope: 'machine' }), candidateOf('sed', { scope: 'machine' })];
  await mine(project, quirks);
  for (const { id } of quirks) assert.equal((await project.confirm(id)).proposal, undefined);
  await mine(project, quirks);
  assert.deepEqual(project.json('proposals'), []);
  assert.match(toldAtStart(project), /`buf`[^]*`sed`/);
});

test('a secret in the line is masked, and the line waits for better words', async () => {
  const project = await projectWith(lessonOf('buf'));
  await mine(project, [candidateOf('buf')]);
  await project.confirm('buf', 'Run `BUF_TOKEN=q7Lm2xV9pT4zR8wK buf push`.');
  assert.match(project.lessons()[0][2], /^Run `BUF_TOKEN=\[REDACTED\] buf push`/);
  assert.doesNotMatch(JSON.stringify(contentsOf(project.open().store.root)), /q7Lm2x/);
  assert.deepEqual([project.json('proposals'), toldAtStart(project)], [[], '']);
  await project.confirm('buf', TYPED);
  assert.deepEqual(proposalsOf(project), [['buf', 'pending', TYPED]]);
});

test('a click does not release a risky fix, and the words that a person typed do', async () => {
  const project = await projectWith(candidateOf('buf', { rule: 'Run `rm -rf gen` first.', riskyFix: true }));
  await project.confirm('buf');
  assert.doesNotMatch(toldAtStart(project), /rm -rf/);
  await project.confirm('buf', TYPED);
  assert.ok(toldAtStart(project).includes(TYPED));
});

test('confirming overrules a challenge and an earlier rejection, and rewording an earlier edit', async () => {
  const project = await projectWith(lessonOf('buf'));
  await rejectProposal(project.open(), project.json('proposals')[0].id, 'No.');
  await mine(project, [candidateOf('buf', { status: 'challenged' })]);
  const { lesson, proposal } = await project.confirm('buf');
  assert.deepEqual([lesson.status, proposal.status], ['active', 'pending']);
  await editProposal(project.open(), proposal.id, { rule: 'Edited in the review.' });
  assert.equal((await project.confirm('buf', TYPED)).proposal.rule.text, TYPED);
});

test('a lesson whose rule was approved stays sure, and rewording it changes that rule', async () => {
  const project = await projectWith(lessonOf('buf'));
  await approve(project.open(), ...readProposals(project.open()));
  const doubted = candidateOf('buf', { fix: null, rule: '`buf` is not found.' });
  await mine(project, [doubted]);
  assert.deepEqual(project.lessons(), [['buf', 'sure', MINED]]);
  assert.deepEqual((await project.confirm('buf', TYPED)).proposal.rule, { text: TYPED, replaces: MINED });

  const { id } = await project.takeBack('buf');
  assert.equal(requireProposal(project.open(), id).rule.text, MINED);
  await mine(project, [doubted]);
  assert.equal(project.lessons()[0][1], 'candidate');
});

test('an entry that a person reworded in landmines.md stays sure', async () => {
  const project = await projectWith(lessonOf('buf'));
  const { store } = project.open();
  store.writeText('cartographer/landmines.md', store.readText('cartographer/landmines.md').replace(MINED, TYPED));
  await mine(project, [candidateOf('buf')]);
  assert.deepEqual(project.lessons(), [['buf', 'sure', TYPED]]);
});

test('a confirmation survives a real scan and a damaged line, and Forget knows its file', async () => {
  const project = sampleProject();
  const { secret } = addSecretConversation(project);
  project.json('scan');
  const { id } = readLessons(project.open()).find(({ sightings }) =>
    sightings.some(({ conversationId }) => conversationId === secret.id),
  );
  await confirmLine(contextOf(project.open()), { id, typed: TYPED });
  const { store } = project.open();
  store.writeText('lessons/confirmations.jsonl', `${store.readText('lessons/confirmations.jsonl')}{"lessonId":"`);
  project.json('forget', secret.id);
  assert.equal(project.json('lessons').find((each) => each.id === id).rule, TYPED);
  assert.match(project.json('status').skipped[0].file, /confirmations\.jsonl$/);
  assert.deepEqual(project.json('forget', '--project').left, []);
});

test('no hook or tool holds the code that confirms', () => {
  assert.deepEqual(programsHolding('You have not confirmed this lesson.'), ['commands.js', 'engine.js']);
});
