import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { remember } from '../../../src/core/base/remember';
import { annotate } from '../../../src/core/calls/annotate';
import { commandsOf, isGlance, onlyLooks } from '../../../src/core/calls/call';
import { parseCommand } from '../../../src/core/calls/parse';
import { isRisky } from '../../../src/core/calls/risk';
import { signatureOf } from '../../../src/core/calls/template';
import { MOST_FAILURES, MOST_SUCCESSES, findFailures } from '../../../src/core/learn/landmines/clues';
import { mineLandmines } from '../../../src/core/learn/landmines/mine';
import { storyOf } from '../../../src/core/learn/landmines/story';
import { Lesson } from '../../../src/core/learn/lesson';
import { conversation, failed, mineAll, ok, times } from './fixtures';

const check = (numRuns, ...parts) => fc.assert(fc.property(...parts), { seed: 20260302, numRuns });
const joined = (pieces, glue) =>
  fc
    .array(fc.oneof({ weight: 9, arbitrary: fc.constantFrom(...pieces) }, fc.string()), { maxLength: 9 })
    .map((words) => words.join(glue));
const line = joined(
  [
    'make',
    'cat',
    'env',
    'A=1',
    'uv run',
    'git',
    'diff',
    'cd',
    'a/b.py',
    '-x',
    '|',
    '&&',
    ';',
    '"',
    "'",
    '$(',
    ')',
    '`',
    '<<E',
    '\n',
    'bash -c',
    '\\',
  ],
  ' ',
);
const output = joined(
  [
    'zsh: command not found: make',
    "error: unknown option '-x'",
    'cat: a/b.py: No such file or directory',
    'a/b.py:1:1: E501 line too long',
    'Permission denied',
    'error: cannot go on:',
    '1 failed',
    '2 passed',
    'would reformat a',
  ],
  '\n',
);
const call = fc.tuple(fc.constantFrom(ok, failed), line, output).map(([make, input, text]) => make(input, text));

test('any line parses, and a command has a word for each argument', () => {
  check(1000, line, (text) => parseCommand(text).every(({ words, args }) => words.length === args.length + 1));
});

test('quoted arguments come back as they were', () => {
  check(300, fc.array(fc.string().filter((word) => !/\$env:/i.test(word))), (args) => {
    const text = ['tool', '--', ...args.map((word) => `'${word.replaceAll("'", "'\\''")}'`)].join(' ');
    assert.deepEqual(parseCommand(text)[0].args, ['--', ...args]);
  });
});

test('the shortcut never takes for a look what the parser takes for an action', () => {
  check(3000, line, (text) => !isGlance(ok(text)) || commandsOf(ok(text)).every(onlyLooks));
});

test('a failed call always has a cause, of bounded size', () => {
  check(500, line, output, (input, text) => {
    const { causes } = annotate(failed(input, text));
    return causes.length >= 1 && causes.length <= 7 && causes.every((cause) => cause.line.length <= 240);
  });
});

test('numbers, hashes and folders do not change a signature', () => {
  const hash = fc.stringMatching(/^[0-9][0-9a-f]{11}$/);
  const message = (amount, id, folder) => signatureOf(`lock ${id} in /${folder}/app.db held for ${amount}ms`);
  check(
    300,
    fc.nat(999),
    hash,
    fc.stringMatching(/^[a-z]{1,9}$/),
    (amount, id, folder) => message(amount, id, folder) === message(1, '1a2b3c4d5e6f', 'x'),
  );
});

test('any conversations give valid clues and one-line lessons, the same after a trip through the cache', () => {
  check(30, fc.array(call, { maxLength: 10 }), (calls) => {
    const conversations = times(3, (day) => conversation(day, calls));
    const cached = conversations.map((each) => ({
      conversation: each,
      found: JSON.parse(JSON.stringify(findFailures(each))),
    }));
    const mined = mineAll(conversations);
    assert.equal(JSON.stringify(mineLandmines(cached)), JSON.stringify(mined));
    for (const lesson of mined.lessons) assert.doesNotMatch(Lesson.parse(lesson).title + lesson.rule, /\n|undefined/);
    assert.equal(new Set(mined.lessons.map((each) => each.id)).size, mined.lessons.length);
  });
});

test('the clues of a conversation of any length are bounded', () => {
  check(2, fc.integer({ min: 380, max: 450 }), (length) => {
    const calls = times(length, (n) => [failed(`a${n}`, `zsh: command not found: a${n}`), ok(`b${n}`, 'x')]).flat();
    const { failures, worked, frictions } = findFailures(conversation(0, calls));
    assert.deepEqual(
      [failures.length, worked.length, frictions.length],
      [Math.min(length, MOST_FAILURES), MOST_SUCCESSES, 40],
    );
  });
});

test('remembered results stay right when the memory is cleared', () => {
  const reversed = remember((text) => [...text].reverse().join(''));
  check(9000, fc.nat(6000).map(String), (text) => reversed(reversed(text)) === text);
});

test('long and repetitive text is read like any other', () => {
  for (const piece of ['a', 'a/', 'a: ', '"', '(', '-x ', 'error ', 'git ', '[a] ', 'A=1 ', '$(']) {
    const text = piece.repeat(20_000 / piece.length);
    const { outcome, causes } = annotate(failed(text, `error: ${text}\n${text} not found`));
    assert.deepEqual(
      [outcome, causes[0].line.length <= 240, isGlance(ok(text)), isRisky(text)],
      ['failed', true, false, false],
      piece,
    );
  }
});

test('a mistake of 2,000 conversations is one lesson, among as many one-off failures', () => {
  const found = times(2000, (day) => {
    const each = conversation(day, [
      failed('python a.py', 'zsh: command not found: python'),
      ok('python3 a.py', 'error: could not load the sample'),
      failed(
        'pytest',
        `error: could not load the sample\nFAILED t.py::${day.toString(36).replace(/\d/g, (digit) => `_${'abcdefghij'[digit]}`)}`,
      ),
    ]);
    return { conversation: each, found: findFailures(each) };
  });
  assert.equal(mineLandmines(found).lessons[0].occurrences, 2000);
});

test('the work of wording a lesson grows with its failures, and not with their square', () => {
  const [failure] = findFailures(conversation(0, [failed('python a.py', 'zsh: command not found: python')])).failures;
  const readsFor = (size) => {
    let reads = 0;
    const counted = (day) =>
      new Proxy({ ...failure, conversationId: `c${day}` }, { get: (own, key) => (reads++, own[key]) });
    storyOf(times(size, counted));
    return reads;
  };
  assert.ok(readsFor(400) < 5 * readsFor(100));
});
