import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { directiveIn } from '../../../src/core/lessons/corrections/directive';
import { findCorrections } from '../../../src/core/lessons/corrections/findings';
import { mineCorrections } from '../../../src/core/lessons/corrections/mine';
import { Lesson } from '../../../src/core/lessons/lesson';
import { edit, foundBy, prompt, reply, shell } from '../../support/events';

const WORK = [prompt('Add the report'), edit('app/report.py'), reply('Done.')];
const mine = (lists) => mineCorrections(foundBy(findCorrections, lists));
const afterWork = (...texts) => mine(texts.map((text) => [...WORK, prompt(text)]));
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
    ['you forgot to run rubocop', 'Remember to run rubocop.'],
    ['you never run clippy', 'Always run clippy.'],
    ['From now on, write specs with let blocks', 'Write specs with let blocks.'],
    ['When a model changes, always generate a migration', 'When a model changes, always generate a migration.'],
    ["don't ever push to main", 'Never push to main.'],
    ["don't ever use floats for money", 'Never use floats for money.'],
  ];
  assert.deepEqual(
    cases.map(([said]) => [said, directiveIn(said)?.rule]),
    cases,
  );
});

test('what only that conversation could understand is no rule', () => {
  const sentences = [
    "don't do that",
    'remove this line',
    "don't commit yet",
    "don't push",
    'never mind',
    'it always fails on CI',
    'the button should always be visible',
    'build is very slow',
    'always use the following layout:',
    'you always add comments',
    'never seen such an error',
  ];
  assert.deepEqual(sentences.filter(directiveIn), []);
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
    lessons.map(({ status, statusReason }) => [status, statusReason]),
    [
      ['challenged', 'Later the user said: "always use spaces, not tabs"'],
      ['active', undefined],
    ],
  );
});

test('a check that keeps failing after "done" becomes a rule to run it', () => {
  assert.deepEqual(
    summary(afterWork('the specs are still failing', 'two tests fail now, you broke checkout', 'the build is broken')),
    [['Check that the tests pass before you report work as done.', 2]],
  );
});

test('an order to skip a check is risky, and its prohibition is not', () => {
  const lessons = afterWork('always commit with --no-verify', 'never run git push --force');
  assert.deepEqual(
    lessons.map(({ riskyFix }) => riskyFix),
    [true, undefined],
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
  const findings = foundBy(
    findCorrections,
    ["don't mock redis", ...texts, "don't mock redis"].map((text) => [...WORK, prompt(text)]),
  );
  assert.deepEqual(summary(mineCorrections(findings)), [['Do not mock redis.', 2]]);
});
