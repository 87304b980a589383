import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { before, test } from 'node:test';
import { answerDossier, handOutDossier } from '../../../src/core/app/analyst/dossiers';
import { beginReflection, loadReflection, saveReflectionDraft } from '../../../src/core/app/reflections/begin';
import { readPatterns } from '../../../src/core/app/reflections/patterns';
import {
  parseRetrospective,
  readRetrospectives,
  renderRetrospective,
} from '../../../src/core/formats/memory/retrospectives';
import { searchLessons } from '../../../src/core/app';
import { courseOf, fitCourse } from '../../../src/core/learn/answers/course';
import { readLessons } from '../../../src/core/learn/catalogue';
import { forPeople } from '../../../src/core/reflect/account/describe';
import { suggestJudgement } from '../../../src/core/reflect/account/judge';
import { notesIn } from '../../../src/core/reflect/notes';
import { contextOf } from '../../support/context';
import { conversation, shell } from '../../support/events';
import { answer, episodeAbout, reflectAutomatically, retrospective, scannedSample } from './support';

const NO_MODULE = "E   ModuleNotFoundError: No module named 'sqlalchemy'";
let sample;

before(async () => {
  sample = await scannedSample(({ converse, transcripts }) => {
    const withSlip = (talk) =>
      talk.shell('pytest tests', NO_MODULE, 2).shell('uv run pytest tests', '3 passed in 0.2s');
    withSlip(
      converse('schema').prompt('Add a tip column. The full schema should never be updated.').edit('bakery/tips.py'),
    ).save(transcripts);
    withSlip(converse('steer').prompt('Colour the receipts').edit('bakery/receipts.py'))
      .reply('Done.')
      .prompt("No, that's wrong, I meant the header and not the totals")
      .edit('bakery/receipts.py')
      .save(transcripts);
    converse('mended')
      .prompt('Rename the oven timer')
      .edit('bakery/oven.py')
      .shell('go vet ./...', 'oven.go:3:1: undefined: timer', 1)
      .shell("sed -i 's/timer/clock/' oven.go")
      .save(transcripts);
    const struggle = converse('struggle').prompt('Split the ledger').edit('bakery/ledger.py');
    for (const options of ['-q', '-x']) {
      for (const round of [1, 2, 3])
        struggle.shell(`pytest tests ${options}`, `FAILED tests/test_ledger.py::test_${round} - assert 1 == 2`, 1);
      struggle.shell(`pytest tests ${options} --cov`, '3 passed in 0.2s').edit('bakery/ledger.py');
    }
    struggle.save(transcripts);
    converse('wrapped')
      .prompt('<system_instruction>\nYou work in an app.\n</system_instruction>')
      .prompt('Sort the shelves by name')
      .edit('bakery/shelves.py')
      .save(transcripts);
  });
});

const sessionAbout = (project, words) => beginReflection(project, episodeAbout(project, words));

async function ask(project, { id }, reply) {
  await handOutDossier(contextOf(project), { kind: 'reflection', subject: id }, 'the command line');
  return answerDossier(contextOf(project), { text: JSON.stringify(reply), file: 'reply' }, 'the command line');
}

test('the suggested lesson is a rule given here, or the costliest roadblock, or nothing', async () => {
  const project = sample.fresh();
  const lessonAbout = async (words) => (await sessionAbout(project, words)).suggested.lesson;
  assert.equal(await lessonAbout('tip column'), 'The full schema should never be updated.');
  assert.match(await lessonAbout('gift note'), /uv run/);
  assert.equal(await lessonAbout('Colour the receipts'), '');
});

test('a correction leads the form, and replaces the stock question about intent', async () => {
  const project = sample.fresh();
  const { questions, highlights } = await loadReflection(contextOf(project), episodeAbout(project, 'Colour the').id);
  assert.deepEqual(
    highlights.map(({ text }) => text.slice(0, 24)),
    ['The user corrected the a', 'Edited `bakery/receipts.'],
  );
  assert.match(questions[1].question, /^You said “No, that's wrong, I meant the header.*”\. What lay behind that\?$/);
  await answer(project, episodeAbout(project, 'Colour the'), { answers: { intent: { choice: 'it misread me' } } });
  assert.ok((await sessionAbout(project, 'Colour the')).questions.every(({ id }) => id !== 'intent'));
});

test("a client's standing context is not what an episode is about", async () => {
  const { account } = await sessionAbout(sample.fresh(), 'Sort the shelves');
  assert.deepEqual([account.title, account.intent.text], ['Sort the shelves by name', 'Sort the shelves by name']);
});

test('a note becomes a sure lesson on the files, and reaches the retrospective, a search and a briefing', async () => {
  const project = sample.fresh();
  const episode = episodeAbout(project, 'tip column');
  const note = 'Tips are stored in cents. The till rounds them itself.';
  const { noted } = await answer(project, episode, { answers: { notes: { text: `${note}\n\nNothing else.` } } });
  await answer(project, episode);
  const lessons = readLessons(project, 'agent').filter(({ rule }) => rule === note);
  assert.deepEqual(
    lessons.map(({ id, title, confidence, paths }) => [id, title, confidence, paths]),
    [[noted[0].id, 'Tips are stored in cents', 'sure', ['bakery/tips.py']]],
  );
  assert.equal(readRetrospectives(project)[0].notes, note);
  assert.match(JSON.stringify(searchLessons(contextOf(project), 'tips cents')), /stored in cents/);
  const briefed = sample.cli(['brief', 'Change something', '--file', 'bakery/tips.py'], { env: project.env }).stdout;
  assert.match(briefed, /The till rounds them itself/);
});

test('saying that there is nothing to say is no note', () => {
  assert.deepEqual(notesIn('No.\n\nnothing to add\n\nn/a\n\nNo mocks here,\never.'), ['No mocks here, ever.']);
});

test('a note is kept in any script, and under a heading', () => {
  assert.deepEqual(notesIn('不要修改数据库结构。\n\nНе трогайте миграции\n\n# Migrations\nNever edit old ones.'), [
    '不要修改数据库结构。',
    'Не трогайте миграции',
    'Never edit old ones.',
  ]);
});

test('the fullest retrospective stays under forty lines, and reads back', () => {
  const many = ['one', 'two', 'three', 'four', 'five', 'six'];
  const full = {
    episodeId: 'ep-1',
    lessonIds: ['a'],
    pattern: 'p',
    patternSummary: 's',
    worked: many,
    wentWrong: many,
  };
  const text = renderRetrospective(retrospective(1, { ...full, notes: '# Mind *this*', isUnread: true }));
  assert.ok(text.trimEnd().split('\n').length < 40, text);
  const { notes, isUnread } = parseRetrospective(text, 'name');
  assert.deepEqual([notes, isUnread], ['# Mind *this*', true]);
});

test('hashes and JSON are left out of what a person reads', () => {
  assert.equal(
    forPeople('`git show 3f2a9c1d` fails with “bad object 3f2a9c1d77”'),
    '`git show …` fails with “bad object …”',
  );
  assert.equal(
    forPeople('It fails with “{"message":"Not Found","status":"404"}” twice'),
    'It fails with “Not Found” twice',
  );
  assert.equal(forPeople('Called `search {"query": "a", "limit": 1…` 3 times'), 'Called `search …` 3 times');
  assert.equal(forPeople('The facade defaced 1234567 {files}'), 'The facade defaced 1234567 {files}');
});

test('an answer writes the retrospective, replaces a question and answers another', async () => {
  const project = sample.fresh();
  const episode = episodeAbout(project, 'Colour the');
  const quote = 'I meant the header';
  const worked = [{ text: 'Reading the template before colouring it.', quote: 'Edited: bakery/' }];
  const { refused } = await ask(project, episode, {
    summary: {
      title: 'Coloured receipt header',
      planned: 'Colour the header.',
      actual: 'It is coloured, and not committed.',
    },
    wentWrong: [
      { text: 'The totals were coloured first.', quote },
      { text: 'The printer jammed twice.', quote: 'printer jammed' },
    ],
    worked,
    questions: [
      { id: 'size', question: 'Should colours come from the theme?', choices: ['yes', 'only here'], quote },
      { id: 'intent', answer: 'it misread me', quote },
      { id: 'roadblock', answer: 'the printer', quote },
    ],
  });
  assert.deepEqual(
    refused.map(({ item }) => item),
    ['wentWrong 2', 'questions 3'],
  );
  const { retro } = await reflectAutomatically(project, episode);
  const [{ task, planned, wentWrong }] = readRetrospectives(project);
  assert.deepEqual(
    [task, planned, wentWrong],
    ['Coloured receipt header', 'Colour the header.', ['The totals were coloured first.']],
  );
  assert.match(readFileSync(retro, 'utf8'), /it misread me — a model cites “I meant the header” _\(inferred\)_/);
  const [sharper] = (await beginReflection(project, episode)).questions;
  assert.deepEqual(
    [sharper.question, sharper.options.map(({ label }) => label)],
    ['Should colours come from the theme?', ['yes', 'only here']],
  );

  const other = episodeAbout(project, 'tip column');
  await ask(project, other, { worked });
  await reflectAutomatically(project, other);
  assert.deepEqual(readPatterns(project).positive, []);
});

test('a failure is not said to last past an edit by the shell, nor to be cured by whatever came next', async () => {
  const project = sample.fresh();
  assert.equal((await sessionAbout(project, 'oven timer')).account.verdict, undefined);
  await reflectAutomatically(project, episodeAbout(project, 'Split the ledger'));
  const [{ wentWrong }] = readRetrospectives(project);
  assert.equal(wentWrong.filter((text) => text.includes('in a row')).length, 1);
  assert.doesNotMatch(wentWrong.join(), /--cov/);
});

test("a known mistake's rule is suggested without the examples of other episodes", async () => {
  const project = sample.fresh();
  const { account } = await sessionAbout(project, 'gift note');
  const lessons = readLessons(project).map((each) => ({ ...each, rule: 'Use the environment for tools (`mypy`).' }));
  assert.equal(suggestJudgement(account, lessons).lesson, 'Use the environment for tools.');
});

test('a course that is cut short keeps the pass that ended a failure', () => {
  const events = [
    shell('npx playwright test', { status: 'failed', exitCode: 1, output: 'Error: expect(locator) failed' }),
    shell('pnpm test', { output: '20 passed' }),
    ...Array.from({ length: 40 }, (_, index) => shell(`make build PART=${index}`)),
  ];
  const lines = courseOf(conversation(0, events).events, undefined, () => true);
  assert.deepEqual(fitCourse(lines, 60)[1], 'Ran: pnpm test');
});

test('a question that somebody has begun to answer is not replaced', async () => {
  const project = sample.fresh();
  const episode = episodeAbout(project, 'Colour the');
  const [stock] = (await beginReflection(project, episode)).questions;
  saveReflectionDraft(contextOf(project), { episodeId: episode.id, draft: { answers: { size: { text: 'One.' } } } });
  const questions = [{ id: 'size', question: 'Should colours come from the theme?', quote: 'I meant the header' }];
  assert.deepEqual((await ask(project, episode, { questions })).refused, []);
  assert.equal((await loadReflection(contextOf(project), episode.id)).questions[0].question, stock.question);
});

test("a model's lesson that nobody has read reaches no agent, even where a person reflected before", async () => {
  const project = sample.fresh();
  const lesson = 'Colour only the zebra header of receipts, since totals stay plain.';
  for (const [words, quote] of [
    ['Colour the', 'I meant the header'],
    ['tip column', 'Add a tip column'],
  ]) {
    const episode = episodeAbout(project, words);
    await answer(project, episode, { brain: 'project' });
    const judgement = { outcome: 'failure', deviationType: 'misread-intent', deviation: 'Totals.', lesson, quote };
    await ask(project, episode, { judgement });
    assert.deepEqual((await reflectAutomatically(project, episode)).themes, []);
  }
  assert.ok(readRetrospectives(project).every((each) => each.lesson === lesson));
  assert.doesNotMatch(JSON.stringify(readPatterns(project)), /zebra/);
});
