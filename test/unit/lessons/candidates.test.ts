// What becomes of a lesson that nobody has confirmed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setGuard } from '../../../src/core/app/agents/guards';
import { toolNamed } from '../../../src/core/app/agents/tools';
import { editProposal } from '../../../src/core/app/proposals/decide';
import { publish } from '../../../src/core/app/publish';
import { readLessons } from '../../../src/core/learn/catalogue';
import { recordDecision } from '../../../src/core/learn/decisions';
import { fileLandmines } from '../../../src/extension/hints/operations';
import { landmineRows, patternRows } from '../../../src/extension/lessons/operations';
import { proposeRule } from '../../../src/extension/proposals/operations';
import { scratchProject } from '../../support/scratch';
import { hook } from '../delivery/support';
import { lessonOf } from '../proposals/support';
import { DOUBT, candidateOf, mine, proposalsOf, toldAtStart } from './support';

test('the command line lists every sure lesson before any candidate, and says why it is one', async () => {
  const project = scratchProject();
  await mine(project, [
    candidateOf('frequent', { score: 50 }),
    lessonOf('doubted', { status: 'challenged' }),
    lessonOf('rare', { score: 1 }),
  ]);
  assert.deepEqual(
    project.json('lessons').map(({ id, confidence, doubt }) => [id, confidence, doubt]),
    [
      ['rare', 'sure', undefined],
      ['doubted', 'sure', undefined],
      ['frequent', 'candidate', DOUBT],
    ],
  );
  const [sure, candidates] = project.cli(['lessons']).stdout.split(/^Candidates: .*$/m);
  assert.match(sure, /rare fails[^]*doubted fails/);
  assert.match(candidates, new RegExp(`1\\. +frequent fails[^]*Not sure: ${DOUBT}`));
  const { lessons, candidates: counted } = project.json('status');
  assert.deepEqual([lessons, counted], [3, 1]);
});

test('a candidate is not proposed and not told unasked, and a search shows it as one', async () => {
  const project = scratchProject();
  await mine(project, [candidateOf('protoc', { paths: ['api.proto'], occurrences: 9 })]);
  const opened = project.open();
  assert.deepEqual(proposalsOf(project), []);
  assert.equal(toldAtStart(project), '');
  assert.doesNotMatch(project.json('brief', 'run protoc through mise', '--file', 'api.proto').markdown, /protoc/);
  assert.doesNotMatch(opened.store.readText('cartographer/landmines.md'), /protoc/);
  assert.deepEqual(fileLandmines({ project: opened }), []);
  await assert.rejects(proposeRule({ project: opened }, { lessonId: 'protoc' }), /Confirm it first/);

  const search = () => toolNamed('forge_search_lessons').run(project.open(), { query: 'protoc' });
  assert.match(await search(), /protoc fails\*\* \(9 conversations; a candidate that nobody has confirmed/);
  recordDecision(opened, { lessonId: 'protoc', decision: 'dismissed' });
  assert.equal(await search(), 'Forge knows nothing about that.');
});

test('candidates of every kind share one group, and appear nowhere else', async () => {
  const project = scratchProject();
  const many = Array.from({ length: 11 }, (_, number) => candidateOf(`more-${number}`, { score: 1 }));
  await mine(project, [lessonOf('sure'), candidateOf('asked', { kind: 'correction' }), ...many]);
  const [sure, group, ...rest] = landmineRows({ project: project.open() });
  assert.deepEqual(
    [sure.id, group.label, group.description, rest.map(({ id }) => id)],
    ['sure', 'Candidates', '12', ['scan']],
  );
  assert.deepEqual([group.children[0].id, group.children.at(-1).children.length], ['asked', 2]);
  assert.deepEqual(patternRows({ project: project.open() }), []);
});

test('a draft is withdrawn while its lesson is a candidate or gone, unless a person edited it', async () => {
  const project = scratchProject();
  const ids = ['buf', 'gone', 'tidy'];
  await mine(
    project,
    ids.map((id) => lessonOf(id)),
  );
  const edited = project.json('proposals').find(({ diff_body }) => diff_body.includes('tidy'));
  await editProposal(project.open(), edited.id, { rule: 'Tidy through mise.' });

  await mine(project, [candidateOf('buf'), candidateOf('tidy')]);
  assert.deepEqual(
    proposalsOf(project).map(([lessonId, standing]) => [lessonId, standing]),
    [
      ['buf', 'lesson_candidate'],
      ['gone', 'lesson_gone'],
      ['tidy', 'pending'],
    ],
  );
  await mine(project, [lessonOf('buf')]);
  assert.equal(proposalsOf(project)[0][1], 'pending');
});

test('a guard follows its lesson into a merge and into doubt, and the lesson is told nowhere else', async () => {
  const project = scratchProject();
  const paths = ['generated/client.ts'];
  await mine(project, [lessonOf('client', { paths })]);
  await setGuard(project.open(), readLessons(project.open())[0], true);
  await mine(project, [lessonOf('codegen', { score: 9 }), lessonOf('client', { paths })]);
  const sightings = readLessons(project.open()).flatMap((each) => each.sightings);
  await mine(project, [candidateOf('merged', { paths, sightings })]);
  const [merged] = readLessons(project.open());
  assert.deepEqual([merged.id, merged.aliases], ['codegen', ['client']]);

  const edit = { tool_name: 'Edit', tool_input: { file_path: `${project.root}/${paths[0]}`, new_string: 'x' } };
  assert.equal(hook(project, 'a', 'PreToolUse', edit).permissionDecision, 'ask');
  assert.equal(toldAtStart(project), '');
  assert.equal(hook(project, 'b', 'PostToolUse', edit), undefined);
  await setGuard(project.open(), merged, false);
  await publish(project.open());
  assert.equal(hook(project, 'a', 'PreToolUse', edit), undefined);
});
