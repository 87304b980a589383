import assert from 'node:assert/strict';
import { join } from 'node:path';
import test from 'node:test';
import fc from 'fast-check';
import { z } from 'zod';
import { MalformedFile } from '../../../src/core/base/errors';
import { readLossily, readText } from '../../../src/core/base/files/read';
import { parseFrontMatter, renderFrontMatter } from '../../../src/core/base/markdown/front-matter';
import { MAX_NESTING, parseJson, parseJsonLines } from '../../../src/core/base/data/json';
import { parseYaml } from '../../../src/core/base/data/yaml';
import { scratchFolder, writeFile } from '../../support/scratch';

const Named = z.object({ name: z.string() });

test('text reads the same with any byte order mark', () => {
  const utf16 = Buffer.from('\ufeffcafé', 'utf16le');
  const encodings = [Buffer.from('café'), Buffer.from('\ufeffcafé'), utf16, Buffer.from(utf16).swap16()];
  for (const bytes of encodings) assert.equal(readText(writeFile(join(scratchFolder(), 'a'), bytes)), 'café');
});

test('bytes that are not valid text are named, and no encoding is guessed', () => {
  const file = writeFile(join(scratchFolder(), 'a'), Buffer.from('café au lait', 'latin1'));
  assert.throws(() => readText(file), { message: `${file}: it is not valid UTF-8 text. Save it as UTF-8` });
  assert.equal(readLossily(file), 'caf\ufffd au lait');
});

test('a file past the size limit is refused by name', () => {
  const file = writeFile(join(scratchFolder(), 'big'), Buffer.alloc(2 ** 20 + 1));
  assert.throws(() => readText(file, 2 ** 20), { message: `${file}: it is larger than the limit of 1 MB` });
});

test('hand-edited JSON is read, and broken JSON is named with its line and cause', () => {
  assert.deepEqual(parseJson('{\n// mine\n"name": "a",\n}', Named, 'f'), { name: 'a' });
  assert.throws(() => parseJson('{\n"name": "a"\n"b": 1}', Named, 'f'), {
    message: 'f:3: not valid JSON (comma expected)',
  });
  assert.throws(() => parseJson('{"name": 1}', Named, 'f'), /^Error: f: "name": .*expected string/);
});

test('nesting is allowed up to the limit and refused past it', () => {
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  assert.equal(JSON.stringify(parseJson(nested(MAX_NESTING), z.unknown(), 'f')), nested(MAX_NESTING));
  for (const text of [nested(MAX_NESTING + 1), nested(100_000), '['.repeat(100_000)]) {
    assert.throws(() => parseJson(text, z.unknown(), 'f'), /nests deeper than the limit of 200/);
  }
});

test('a bad line of JSON Lines costs only itself', () => {
  const { records, problems } = parseJsonLines('{"name":"a"}\r\n\r\n{"name":\r\n{"name":"b"}', Named, 'f');
  assert.deepEqual([records, problems.map((problem) => problem.line)], [[{ name: 'a' }, { name: 'b' }], [3]]);
});

test('YAML keeps dates as text, names its faults, and refuses an alias bomb', () => {
  assert.deepEqual(parseYaml('name: 2026-03-01', Named, 'f'), { name: '2026-03-01' });
  assert.throws(() => parseYaml('a: 1\nname: b: c', Named, 'f'), /^Error: f:2: not valid YAML/);
  const bomb = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`)}]`).join('\n');
  assert.throws(() => parseYaml(`k0: &k0 x\n${bomb}`, z.unknown(), 'f'), /not valid YAML \(Excessive alias count/);
});

test('front matter is never run', () => {
  assert.throws(() => parseFrontMatter('---js\n(globalThis.ran = {})\n---\n', 'f'), /f:1: front matter must be YAML/);
  assert.equal(globalThis.ran, undefined);
});

test('front matter is read past a byte order mark and CRLF, and its faults have their line', () => {
  assert.deepEqual(parseFrontMatter('\ufeff---\r\na: 1\r\n---\r\nbody\r\n', 'f'), {
    data: { a: 1 },
    body: 'body\n',
    bodyLine: 4,
  });
  assert.throws(() => parseFrontMatter('---\na: 1\n', 'f'), /f:1: front matter has no closing/);
  assert.throws(() => parseFrontMatter('---\na: 1\na: 2\n---\n', 'f'), /f:3: not valid YAML/);
});

const tricky = fc.string({
  unit: fc.constantFrom(
    'a',
    ' ',
    '\n',
    '---',
    '...',
    ':',
    '#',
    '"',
    "'",
    '- ',
    '[',
    '{',
    '&',
    '*',
    '!',
    '1',
    'no',
    'é',
    '\t',
  ),
  maxLength: 10,
});

test('any text written as front matter reads back as the same text', () => {
  fc.assert(
    fc.property(tricky, fc.array(tricky, { maxLength: 3 }), tricky, (title, keywords, body) => {
      const read = parseFrontMatter(renderFrontMatter({ title, keywords }, body), 'f');
      assert.deepEqual([read.data, read.body], [{ title, keywords }, body]);
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test('any input gives a value or a named problem, never a crash', () => {
  const parsers = [
    (text) => parseJson(text, Named, 'f'),
    (text) => parseYaml(text, Named, 'f'),
    (text) => parseFrontMatter(`---\n${text}\n---`, 'f'),
  ];
  fc.assert(
    fc.property(tricky, fc.constantFrom(...parsers), (text, parse) => {
      try {
        return typeof parse(text) === 'object';
      } catch (error) {
        return error instanceof MalformedFile;
      }
    }),
    { seed: 7, numRuns: 2000 },
  );
});
