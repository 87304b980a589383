import assert from 'node:assert/strict';
import test from 'node:test';
import fc from 'fast-check';
import { clip, count, duration, slug, truncate } from '../../../src/core/base/text/format';
import { inlineCode, inlineText, splitSpans, unescapeText } from '../../../src/core/base/markdown/inline';

test('counts, spans of time and slugs read naturally', () => {
  assert.deepEqual([count(1, 'commit'), count(39490, 'commit')], ['1 commit', '39,490 commits']);
  assert.deepEqual([40_000, 720_000, 5_400_000].map(duration), ['40 s', '12 min', '1.5 h']);
  assert.equal(slug('Crème brûlée: ../the recipe', 18), 'creme-brulee-the');
});

test('clipped text keeps its limit and stays valid', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'grapheme' }), fc.integer({ min: 1, max: 12 }), (text, limit) => {
      const clipped = clip(text, limit);
      return clipped.length <= limit && Buffer.from(clipped).toString() === clipped;
    }),
    { seed: 1 },
  );
});

test('what is read ends on a whole word, and what ids are made from ends at the limit', () => {
  const text = 'Prices went stale, repeatedly, at night';
  assert.deepEqual(
    [17, 18, 28, 29, 31, 39].map((limit) => clip(text, limit)),
    [
      'Prices went…',
      'Prices went…',
      'Prices went stale…',
      'Prices went stale…',
      'Prices went stale, repeatedly…',
      text,
    ],
  );
  assert.equal(clip('src/checkout/pricing/discounts.ts', 26), 'src/checkout/pricing…');
  assert.equal(clip('价格已经过期了，顾客被多收了钱', 12), '价格已经过期了…');
  assert.equal(clip(`id ${'f'.repeat(40)}`, 12), 'id ffffffff…');
  assert.equal(truncate(text, 24), 'Prices went stale, repe…');
});

test('mined text cannot become a link, an image, HTML or a new line', () => {
  const text = '![x](http://a) <b>\n# `a[0]` snake_case';
  assert.equal(inlineText(text), '!\\[x\\](http://a) \\<b> # `a[0]` snake_case');
  assert.equal(unescapeText(inlineText(text)), text.replace('\n', ' '));
});

test('no backticks inside a code span can end it', () => {
  const text = fc.string({ unit: fc.constantFrom('`', 'a', '<', '*'), minLength: 1 });
  fc.assert(
    fc.property(text, (inside) => assert.deepEqual(splitSpans(inlineCode(inside)), [{ code: true, text: inside }])),
    { seed: 2 },
  );
});
