import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { dossierTokens, keepEnds } from '../../../src/core/analyst/dossier';
import { occursIn } from '../../../src/core/analyst/quotations';
import { readReply } from '../../../src/core/analyst/reply';
import { MalformedFile } from '../../../src/core/base/errors';

const ANSWER = { dossier: 'd-0123456789ab', mistakes: [{ rule: 'Close each `{` with a `}`, as in "{}".' }] };
const JSON_TEXT = JSON.stringify(ANSWER, null, 2);

for (const [name, text] of Object.entries({
  'a fence': `\`\`\`json\n${JSON_TEXT}\n\`\`\``,
  'prose with braces and quotes': `It's about {name}, the "} case" and {"a": 1}.\r\n${JSON_TEXT}\r\nSee {"b": 2} too.`,
  'a first attempt': `${JSON.stringify({ ...ANSWER, mistakes: [1, 2, 3].map(() => ANSWER.mistakes[0]) })}\nBetter:\n${JSON_TEXT}`,
  'a comment and a trailing comma': JSON_TEXT.replace('[', '[ // the only one').replace(/\]\n/, '],\n'),
  'prose that opens an object and never closes it': `I will start with {"dossier" and go on.\n\`\`\`\n${JSON_TEXT}\n\`\`\``,
})) {
  test(`the answer is read beside ${name}`, () => assert.deepEqual(readReply(text, 'reply'), ANSWER));
}

test('a reply that cannot be read names the cause, and the line where there is one', () => {
  assert.throws(() => readReply(JSON_TEXT.slice(0, -8), 'reply'), /reply: its JSON breaks off before its end/);
  assert.throws(
    () => readReply(`Here:\n\n${JSON_TEXT.replace('ab",', 'ab"')}`, 'reply'),
    /reply:5: not valid JSON \(comma/,
  );
  fc.assert(
    fc.property(fc.oneof(fc.string({ unit: fc.constantFrom(...'{}"[],:a\\/*\n') }), fc.json()), (text) => {
      try {
        return typeof readReply(text, 'reply') === 'object';
      } catch (error) {
        return error instanceof MalformedFile;
      }
    }),
    { seed: 4, numRuns: 500 },
  );
});

test('a long record keeps its ends within its room, and no part of a secret', () => {
  const secret = `ghp_${'A1b2'.repeat(9)}`;
  const property = fc.property(fc.integer({ min: 40, max: 900 }), fc.constantFrom('x', '😀'), (room, filler) => {
    const middle = Array.from({ length: 200 }, () => `${filler.repeat(20)} ${secret}`);
    const kept = keepEnds(['first', ...middle, 'last'].join('\n'), room);
    assert.match(kept, /^first\n(?:.*\n)*\[… left out …\]\n(?:.*\n)*last$/);
    assert.ok(dossierTokens(kept) <= room);
    assert.doesNotMatch(kept, /ghp_|A1b2/);
  });
  fc.assert(property, { seed: 2, numRuns: 30 });
});

test('a quotation is found whether its accents are letters or separate marks, and not without them', () => {
  const [source, quotation] = ['Open the Résumé page first.', 'the résumé page'];
  assert.equal(occursIn(source.normalize('NFD'), quotation), true);
  assert.equal(occursIn(source, quotation.normalize('NFD')), true);
  assert.equal(occursIn(source, 'the resume page'), false);
});
