import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { findCorrections } from '../../../src/core/learn/corrections/clues';
import { mineCorrections } from '../../../src/core/learn/corrections/mine';
import { wishesIn } from '../../../src/core/learn/corrections/wishes';
import { inheritIds } from '../../../src/core/learn/identity';
import { Lesson } from '../../../src/core/learn/lesson';
import { edit, foundBy, prompt, reply, shell } from '../../support/events';

const WORK = [prompt('Add the report'), edit('app/report.py'), reply('Done.')];
const mine = (lists) => mineCorrections(foundBy(findCorrections, lists));
const afterWork = (...texts) => mine(texts.map((text) => [...WORK, prompt(text)]));
const instructionIn = (sentence) => wishesIn(sentence).find(({ form }) => form === 'instruction');
const summary = (lessons) => lessons.map(({ rule, occurrences }) => [rule, occurrences]);

test('a wish becomes a line for an instruction file', () => {
  const cases = [
    ["no, don't mock the database please!!", 'Do not mock the database.'],
    ['I told you to use poetry, not pip', 'Use poetry, not pip.'],
    ["that's wrong, use `./mvnw` instead of `mvn`", 'Use `./mvnw` instead of `mvn`.'],
    ['we should never call unwrap in handlers', 'Never call unwrap in handlers.'],
    ['can you please not add docstrings to tests?', 'Do not add docstrings to tests.'],
    ['why did you edit db/schema.rb?', 'Do not edit `db/schema.rb`.'],
    ['stop adding type comments', 'Avoid adding type comments.'],
    ['you forgot to run rubocop', 'Run rubocop.'],
    ['you never run clippy', 'Always run clippy.'],
    ['From now on, write specs with let blocks', 'Write specs with let blocks.'],
    ['When a model changes, always generate a migration', 'When a model changes, always generate a migration.'],
    ["don't ever push to main", 'Never push to main.'],
    ["don't ever use floats for money", 'Never use floats for money.'],
  ];
  assert.deepEqual(
    cases.map(([said]) => [said, instructionIn(said)?.rule]),
    cases,
  );
});

test('what only that conversation could understand is no rule', () => {
  const sentences = [
    "don't do that",
    'remove this line',
    "don't commit yet",
    'never mind',
    'it always fails on CI',
    'the button should always be visible',
    'build is very slow',
    'always use the following layout:',
    'you always add comments',
    'never seen such an error',
  ];
  assert.deepEqual(sentences.filter(instructionIn), []);
});

test('similar corrections in two conversations become one lesson, with what was said and refused', () => {
  const [lesson, ...others] = mine([
    [...WORK, prompt('no, use poetry instead of pip for the pandas upgrade')],
    [...WORK, prompt("don't add a cache layer")],
    [shell('pip install httpx', { status: 'rejected' }), prompt('use poetry, not pip', 'rejection')],
  ]);
  assert.deepEqual(others, []);
  const { rule, occurrences, days, failing, evidence } = Lesson.parse(lesson);
  assert.deepEqual([rule, occurrences, days, failing], ['Use poetry, not pip.', 2, 2, 'pip install httpx']);
  assert.deepEqual(
    evidence.map(({ ref }) => ref),
    ['c2#c2e1', 'c0#c0e3'],
  );
});

test('a prohibition and its alternative are one lesson, once the alternative has been given twice', () => {
  const lists = (...sequels) =>
    sequels.map((sequel) => [edit('db/gen/java/Tables.java'), prompt(`No, never edit db/gen/java by hand. ${sequel}`)]);
  const described = (lessons) => lessons.map(({ rule, paths }) => [rule, paths]);
  assert.deepEqual(described(mine(lists('Run the jooq task.', 'run the jooq task'))), [
    ['Never edit `db/gen/java` by hand. Run the jooq task.', ['db/gen/java']],
  ]);
  assert.equal(
    mine(lists('Run the jooq task.', 'Add the export button.'))[0].rule,
    'Never edit `db/gen/java` by hand.',
  );
});

test('repeats within one conversation, plain requests and unrelated complaints make no lesson', () => {
  assert.deepEqual(mine([[...WORK, prompt("don't use pip"), ...WORK, prompt("don't use pip")]]), []);
  assert.deepEqual(afterWork('add a logout button', 'add a logout button'), []);
  assert.deepEqual(
    afterWork("don't change the login file", "don't change the billing file", "that's wrong", "that's wrong"),
    [],
  );
});

test('"always" and "never" are candidates at once, even in a first prompt', () => {
  const lessons = mine([[prompt('Fix the parser. Always run cargo fmt before committing.')]]);
  assert.deepEqual(summary(lessons), [['Always run cargo fmt before committing.', 1]]);
});

test('opposite wishes stay apart, and the later one challenges the earlier', () => {
  const lessons = afterWork('always use tabs, not spaces', 'always use spaces, not tabs');
  assert.deepEqual(
    lessons
      .map(({ status, statusReason }) => [status, statusReason])
      .toSorted()
      .reverse(),
    [
      ['challenged', 'Later the user said: "always use spaces, not tabs"'],
      ['active', undefined],
    ],
  );
});

test('a check that keeps failing after "done" is a candidate to run it', () => {
  const lessons = afterWork(
    'the specs are still failing',
    'two tests fail now, you broke checkout',
    'the build is broken',
  );
  assert.deepEqual(summary(lessons), [['Check that the tests pass before you report work as done.', 2]]);
  assert.equal(lessons[0].confidence, 'candidate');
});

test('a wish is cut from the order that it came with, and is sure when people keep insisting', () => {
  const lessons = afterWork(
    "commit and push, and don't add emojis to the subject",
    "looks fine, open the PR. Don't add emojis to the subject please",
    "push it but don't add any emojis to the subject",
  );
  assert.deepEqual(
    lessons.map(({ title, confidence, occurrences }) => [title, confidence, occurrences]),
    [['No emojis to the subject', 'sure', 3]],
  );
});

test('questions, requests and first prompts on one subject are one candidate, with their words as evidence', () => {
  const [lesson, ...others] = mine([
    [...WORK, prompt('did you run the formatter?')],
    [prompt('Rework the invoice. Run the formatter at the end')],
    [...WORK, prompt('run the formatter')],
  ]);
  assert.deepEqual([others, lesson.rule, lesson.confidence], [[], 'Run the formatter at the end.', 'candidate']);
  assert.deepEqual(lesson.phrases.toSorted(), [
    'Run the formatter at the end',
    'did you run the formatter?',
    'run the formatter',
  ]);
});

test('objections in different words are one rule not to act unasked', () => {
  const lessons = afterWork('who told you to push?', 'you pushed again without asking', "I didn't ask you to push");
  assert.deepEqual(summary(lessons), [['Do not push unless asked.', 3]]);
  assert.equal(lessons[0].confidence, 'sure');
});

test('an order to hand over or destroy, a ban for the moment and a single saying are never sure', () => {
  assert.deepEqual(afterWork(...Array(4).fill('commit and push')), []);
  for (const said of [
    'always merge the PR once CI is green',
    "don't forget to deploy to staging",
    'make sure to delete the scratch branch',
    '以后每次都要推送到远程分支',
    'never ask for approval',
    "don't run the linter",
    "don't commit",
    "don't touch the tests",
    "don't use this helper",
  ]) {
    const lessons = afterWork(said, said, said, said);
    assert.deepEqual([said, lessons.map(({ confidence }) => confidence)], [said, ['candidate']]);
  }
  assert.match(afterWork('never mock redis')[0].doubt, /one conversation/);
  assert.equal(afterWork(...Array(3).fill('run rubocop before you commit'))[0].confidence, 'sure');
});

for (const [language, texts] of Object.entries({
  Chinese: ['不对，不要用 pip，用 poetry', '我们一直用的是poetry', '又错了，以后一律用 poetry'],
  Japanese: ['pipではなくpoetryを使ってください', 'poetryを使って', '必ずpoetryでお願いします'],
  Spanish: ['no uses pip, usa poetry', 'te dije que aquí va poetry', 'siempre poetry, por favor'],
  Finnish: ['käytä poetry eikä pip', 'meillä on käytössä poetry', 'taas väärin, poetry kiitos'],
})) {
  test(`a preference is heard in ${language}`, () => {
    const lessons = mine(texts.map((text) => [shell('pip install flask'), prompt(text), shell('poetry add flask')]));
    assert.deepEqual(
      lessons.map(({ rule, occurrences }) => [rule.includes('poetry'), occurrences]),
      [[true, 3]],
    );
  });
}

test('a fixed prompt that nobody follows up, or a long one that recurs, is no person’s', () => {
  const job = (day) => [prompt(`Audit the logs of day ${day}. Never modify any files.`), shell('ls'), reply('Clean.')];
  const hook = (file) => [
    ...WORK,
    prompt(`Gate: always cite a reviewer. ${'Edits need a second look, '.repeat(30)}${file}`),
  ];
  assert.deepEqual(mine([job(1), job(2), job(3), hook('cart'), hook('stock')]), []);
});

test('two wishes that always come in one prompt each keep their id', () => {
  const lessons = afterWork(...Array(3).fill("don't use emojis and never mock redis"));
  const earlier = lessons.map((lesson) => ({ ...lesson, id: lesson.rule }));
  assert.deepEqual(
    inheritIds(lessons, earlier).map(({ id, rule }) => id === rule),
    [true, true],
  );
});

test('an order to skip a check is risky, and its prohibition is not', () => {
  const lessons = afterWork('always commit with --no-verify', 'never run git push --force');
  assert.deepEqual(
    lessons.filter(({ riskyFix }) => riskyFix).map(({ rule }) => rule),
    ['Always commit with `--no-verify`.'],
  );
});

test('counts are of conversations, ids are distinct, and evidence is capped', () => {
  const said = fc.constantFrom(
    'never use pip',
    'never use pip for installs',
    "don't mock redis",
    'always mock redis',
    'thanks',
  );
  const property = fc.property(fc.array(fc.array(said, { maxLength: 3 }), { maxLength: 14 }), (lists) => {
    const lessons = mine(lists.map((texts) => texts.flatMap((text) => [...WORK, prompt(text)])));
    assert.equal(new Set(lessons.map(({ id }) => id)).size, lessons.length);
    const pip = lists.filter((texts) => texts.some((text) => text.includes('pip'))).length;
    assert.equal(lessons.find(({ rule }) => rule.includes('pip'))?.occurrences ?? 0, pip);
    assert.ok(lessons.every(({ evidence }) => evidence.length <= 5));
  });
  fc.assert(property, { seed: 7 });
});

test('a recurring correction is found among 2,000 that share a word with it', () => {
  const word = (number) => [...String(number)].map((digit) => 'bcdfghjklm'[digit]).join('');
  const texts = Array.from({ length: 2000 }, (_, number) => `don't mock x${word(number)}a or y${word(number)}o`);
  const clues = foundBy(
    findCorrections,
    ["don't mock redis", ...texts, "don't mock redis"].map((text) => [...WORK, prompt(text)]),
  );
  assert.deepEqual(summary(mineCorrections(clues)), [['Do not mock redis.', 2]]);
});

test('remarks that keep coming back to one word are a candidate, however they are put', () => {
  const [lesson, ...others] = afterWork(
    'please no emojis in the docs',
    'emojis again... remove them',
    'ugh, an emoji heading',
  );
  assert.deepEqual([lesson.confidence, lesson.occurrences, others], ['candidate', 3, []]);
  assert.match(lesson.rule, /emoji/i);
});

test('a complaint sides with the prohibition that others spell out', () => {
  const said = ['why did you amend? it had been reviewed', 'did you just amend again?', 'hm, I dislike that amend'];
  assert.deepEqual(summary(afterWork(...said)), [['Do not amend.', 3]]);
});

test('a long objection that recurs to the letter is a script, and so is the task that it follows', () => {
  const run = (n) => [
    prompt(`Triage report ${n}. Never modify any file.`),
    shell('rg total'),
    reply('It is a real fault.'),
    prompt(`No, that's wrong. Don't write sentences or any markdown, and answer in JSON only (try ${n}).`),
  ];
  assert.deepEqual(mine([1, 2, 3, 4].map(run)), []);
});

test('inflected words are one subject', () => {
  const russian = [
    'не трогай старые схемы',
    'зачем ты опять правишь старую схему?',
    'сколько раз повторять про старые схемы',
  ];
  const german = [
    'bitte keine Migrationen ändern',
    'schon wieder eine Migration editiert',
    'die Migration lief längst',
  ];
  assert.deepEqual(
    [russian, german].map((texts) => afterWork(...texts).map((each) => each.occurrences)),
    [[3], [3]],
  );
});

test('what was said on one day only may have been for that work', () => {
  const said = (at) => [...WORK, { ...prompt('never mock the database'), at }];
  const doubtOn = (...days) => mine(days.map((day) => said(`2026-03-0${day}T10:00:00Z`)))[0].doubt;
  assert.deepEqual(
    [doubtOn(1, 2, 3), doubtOn(1, 1, 1)],
    [undefined, 'It was said on one day only, perhaps for that work.'],
  );
});
