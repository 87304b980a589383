import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { lintSkill } from '../../../src/core/guidance/skills/lint';
import { applyEdit } from '../../../src/core/guidance/skills/lint/source';
import { SEED } from './support';

const HEADER = '---\nname: notes\ndescription: Generates a changelog. Use whenever the user asks for notes.\n';
const lint = (text, folder = 'notes') => lintSkill(text, `skills/${folder}/SKILL.md`);
const fixesOf = (text, folder = undefined) => lint(text, folder).flatMap(({ fix }) => fix ?? []);
const named = (name) => `${HEADER.replace('notes', name)}---\nRun it.\n`;

for (const [what, header, rest, closed = `---\n${rest}`] of [
  ['a heading', '', '\n# Notes\n\nRun it.\n'],
  ['a heading with no gap', '', '# Notes\nRun it.\n'],
  ['prose that looks like a key', '', '\nNote: run it.\n'],
  ['a list in the body', 'triggers:\n- notes\n', '\n- Run it.\n'],
  ['a value with a blank line', 'license: |\n  MIT\n\n  or ISC\n\n# Why\nmodel: small\n', '\nRun it.\n'],
  ['a rule further down', '', '\n# Notes\n\nRun it.\n\n---\n\nThen rest.\n'],
  ['a mistyped closing line', '', '--\nRun it.\n', '---\nRun it.\n'],
]) {
  test(`unclosed front matter is closed before ${what}`, () => {
    const text = HEADER + header + rest;
    const [{ line, message, fix }, ...others] = lint(text);
    assert.deepEqual([line, message, others], [1, 'Front matter has no closing ---.', []]);
    assert.equal(applyEdit(text, fix), HEADER + header + closed);
  });
}

test('front matter that is closed but broken is not cut in two', () => {
  assert.deepEqual(fixesOf(`${HEADER}and so on\nlicense: MIT\n---\nRun it.\n`), []);
  assert.deepEqual(fixesOf(`${HEADER}\nand so on\nlicense: MIT\n---\nRun it.\n`), []);
});

test("a name's fix is the folder's name, and where that is no name the folder is to be renamed", () => {
  for (const folder of ['claude-notes', 'café', '2026']) {
    const fixed = applyEdit('# Notes\n', fixesOf('# Notes\n', folder)[0]);
    assert.deepEqual(
      lint(fixed, folder).flatMap(({ level, code }) => (level === 'error' ? code : [])),
      ['description-missing'],
    );
  }
  const [{ code, message, fix }, ...others] = lint(named('My_Notes'), 'My_Notes');
  assert.deepEqual([code, fix, others], ['name-invalid', undefined, []]);
  assert.match(message, /Rename the folder first, such as to "my-notes"/);
});

test('problems that one edit mends offer it once', () => {
  assert.deepEqual(
    lint(named('My Notes')).map(({ code, fix }) => [code, fix?.title]),
    [
      ['name-invalid', 'Name it notes'],
      ['name-folder-mismatch', undefined],
    ],
  );
});

const madeUp = fc.record({
  folder: fc.constantFrom('notes', 'My Notes', 'my_notes', 'claude-notes', 'café', '2026', '<a>', 'x'.repeat(65)),
  opening: fc.constantFrom('---\n', '---\n', '---\n', '\n---\n', '\ufeff---\n', ''),
  keys: fc
    .tuple(
      fc.constantFrom('', 'name: notes', 'name: My Notes', 'name: my_notes', 'name: 7', `name: ${'x'.repeat(65)}`),
      fc.constantFrom(
        '',
        'description: Generates notes',
        'description: Makes notes: use whenever asked',
        'description: >\n  Fetches <file>.\n\n  Twice.',
        'description: &text Fetches <file>\nlicense: *text',
        `description: Generates ${'x'.repeat(1000)}`,
      ),
      fc.subarray([
        'forged: true',
        'user-invocable: false',
        'disable_model_invocation: true',
        'allowed-tools: [Read, Bash]',
        'allowed_tools:\n- Read',
        '# A comment',
        'conventions: other.md',
      ]),
    )
    .chain((keys) => fc.shuffledSubarray(keys.flat(), { minLength: keys.flat().length })),
  indent: fc.constantFrom('', '', '', '  '),
  closing: fc.constantFrom('---\n', '---\n', '---\n', '', '--\n'),
  body: fc.subarray(['', '# Notes', 'Run it.', '---', 'See [it](references/conventions.md).', '```']),
  ending: fc.constantFrom('\n', '\r\n'),
});

test('every offered fix mends its problem, adds no error, and is like no other', () => {
  const offered = new Set();
  fc.assert(
    fc.property(madeUp, ({ folder, opening, keys, indent, closing, body, ending }) => {
      const header = keys.map((key) => (key ? `${key.replace(/^/gm, indent)}\n` : '')).join('');
      const text = (opening + header + closing + body.join('\n')).replaceAll('\n', ending);
      const problems = lint(text, folder);
      const fixable = problems.filter(({ fix }) => fix);
      assert.equal(new Set(fixable.map(({ fix }) => fix.title)).size, fixable.length);
      assert.equal(new Set(fixable.map(({ fix }) => applyEdit(text, fix))).size, fixable.length);
      for (const { code, message, fix } of fixable) {
        offered.add(code);
        const left = lint(applyEdit(text, fix), folder);
        assert.ok(!left.some((each) => each.message === message), message);
        // Front matter that cannot be read hides what is wrong in it, and one that is added has yet to be filled in.
        if (code === 'front-matter-invalid') continue;
        const known = code === 'front-matter-missing' ? ['name-missing', 'description-missing'] : [];
        const allowed = [...known, ...problems.map((each) => each.code)];
        assert.deepEqual(
          left.filter((each) => each.level === 'error' && !allowed.includes(each.code)),
          [],
        );
      }
    }),
    { ...SEED, numRuns: 1000 },
  );
  assert.ok(offered.size >= 13, [...offered].join());
});
