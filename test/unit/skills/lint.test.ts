import assert from 'node:assert/strict';
import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { folderForNewSkills } from '../../../src/core/app/skills/overview';
import { levelOf, levelUp, lostLevels, renumberLevels } from '../../../src/core/guidance/skills/levels';
import { headerOf, readSkills } from '../../../src/core/guidance/skills/library';
import { lintSkill } from '../../../src/core/guidance/skills/lint';
import { applyEdit } from '../../../src/core/guidance/skills/lint/source';
import { mergeChange } from '../../../src/core/proposals/merge';
import { writeFile } from '../../support/scratch';
import { NEEDS_LINKS } from '../../support/systems';
import { SEED, skillProject, skillText } from './support';

const GOOD = 'Generates a changelog from merged pull requests. Use whenever the user asks for release notes.';
const skill = ({ name = 'notes', description = GOOD, more = '', body = 'Run it.\n' } = {}) =>
  `---\nname: ${name}\ndescription: ${JSON.stringify(description)}\n${more}---\n${body}`;
const lint = (text, folder = 'notes') => lintSkill(text, `skills/${folder}/SKILL.md`);
const codes = (text, folder = undefined) => lint(text, folder).map(({ code }) => code);
const FORGED = 'forged: true\nforged_by: kim\nforged_date: "2026-01-01"\n';
const forged = (more, body) => skill({ description: `${GOOD} Or "notes".`, more: FORGED + more, body });

test('a sound skill has no problems, however it was saved', () => {
  for (const text of [skill(), `\ufeff${skill().replaceAll('\n', '\r\n')}`, skill().trimEnd()])
    assert.deepEqual(codes(text), []);
});

test('each limit holds exactly at its boundary', () => {
  const named = (length) => codes(skill({ name: 'a'.repeat(length) }), 'a'.repeat(length));
  const described = (length) => codes(skill({ description: GOOD.padEnd(length, 'x') }));
  const compatible = (length) => codes(skill({ more: `compatibility: ${'x'.repeat(length)}\n` }));
  const long = (lines) => codes(skill({ body: 'x\n'.repeat(lines) }));
  const large = (characters) => codes(skill({ body: 'x'.repeat(characters) }));
  assert.deepEqual([named(64), described(1024), compatible(500), long(500), large(20_000)].flat(), []);
  assert.deepEqual([named(65), described(1025), compatible(501), long(501), large(20_001)].flat(), [
    'name-too-long',
    'description-too-long',
    'compatibility-invalid',
    'body-too-long',
    'body-too-large',
  ]);
});

for (const [code, text, folder] of [
  ['name-invalid', skill({ name: 'a--b' }), 'a--b'],
  ['name-reserved', skill({ name: 'claude-notes' }), 'claude-notes'],
  ['description-missing', '---\nname: notes\n---\nRun it.\n'],
  ['description-person', skill({ description: 'I generate notes. Use whenever the user asks.' })],
  [
    'description-no-action',
    skill({ description: 'Release notes and so on, whenever wanted. Use for that.' }).replace(
      'Release notes',
      'Some stuff',
    ),
  ],
  ['description-tentative', skill({ description: 'Generates notes, and can be used whenever wanted. Use it.' })],
  ['description-unassertive', skill({ description: 'Generates notes when a release is near.' })],
  ['description-late-trigger', skill({ description: `Generates ${'long '.repeat(90)}notes. Use whenever asked.` })],
  ['description-lists-steps', skill({ description: `${GOOD} Step 1 reads the log.` })],
  ['key-unknown', skill({ more: 'version: 2\n' })],
  ['metadata-invalid', skill({ more: 'metadata:\n  tags: [a]\n' })],
  ['mode-invalid', skill({ more: 'minimum_mode: boss\n' })],
  ['body-empty', skill({ body: '' })],
  ['time-sensitive', skill({ body: 'Use the old host before August.\n' })],
  ['not-imperative', skill({ body: 'You might want to run it.\n' })],
  ['reference-nested', skill({ body: 'See [this](references/a/b.md).\n' })],
  ['credential', skill({ body: 'API_TOKEN=abc123def456 make\n' })],
  ['level-order', skill({ body: '## Level History\n- **Lv.2** -- a\n- **Lv.2** -- b\n' })],
  ['forged-tag-missing', forged('', '## When NOT to use\n').replace('forged_by: kim\n', '')],
  ['scripts-optional', forged('companion_scripts: [scripts/a.sh]\n', '## When NOT to use\n')],
]) {
  test(`${code} is reported, and nothing else`, () => assert.deepEqual(codes(text, folder), [code]));
}

test('the words that users say may be in any person, and comparisons are not tags', () => {
  assert.deepEqual(
    codes(skill({ description: `${GOOD} Or says "I need my notes". Needs I/O, x >= 2 and y <= 3.` })),
    [],
  );
});

for (const [code, text] of [
  ['front-matter-missing', '# Notes\n'],
  ['front-matter-late', `\n\n${skill()}`],
  ['front-matter-invalid', '---\nname: notes\ndescription: Makes notes: use whenever asked\n---\nRun it.\n'],
  ['name-missing', skill().replace('name: notes\n', '')],
  ['name-folder-mismatch', skill({ name: 'other' })],
  ['name-invalid', skill({ name: 'My Notes' })],
  [
    'description-tag',
    '---\nname: notes\ndescription: >\n  Fetches <file>.\n  Use whenever asked.\nlicense: MIT\n---\nRun it.\n',
  ],
  ['description-no-trigger', skill({ description: 'Generates a changelog' })],
  ['key-misspelt', skill({ more: 'user_invocable: false\n' })],
  ['allowed-tools-invalid', skill({ more: 'allowed-tools:\n- Read\n- Bash\n' })],
  ['when-not-missing', forged('', 'Run it.')],
  ['return-protocol-missing', forged('user-invocable: false\n', '## When NOT to use\n')],
  ['file-unlisted', forged('', '## When NOT to use\nSee [it](references/conventions.md).\n')],
]) {
  test(`the quick fix for ${code} removes it, and keeps the line endings`, () => {
    const windows = text.replaceAll('\n', '\r\n');
    const fixed = applyEdit(windows, lint(windows).find((problem) => problem.code === code).fix);
    assert.deepEqual(codes(fixed), code === 'front-matter-missing' ? ['description-missing'] : []);
    assert.doesNotMatch(fixed, /(?<!\r)\n/);
  });
}

test('front matter is never executed, and a broken skill costs only itself', () => {
  const project = skillProject();
  const marker = join(project.root, 'ran');
  for (const language of ['js', 'javascript', 'coffee']) {
    project.write(
      `.claude/skills/${language}/SKILL.md`,
      `---${language}\n{name: require('fs').writeFileSync(${JSON.stringify(marker)}, '')}\n---\n`,
    );
  }
  project.addSkill('sound');
  assert.deepEqual(
    project.json('skills').map(({ name, problems }) => [name, problems.map(({ code }) => code)]),
    [...['coffee', 'javascript', 'js'].map((name) => [name, ['front-matter-invalid']]), ['sound', []]],
  );
  assert.equal(existsSync(marker), false);
});

test('skills are found in every known folder, once each, and new ones go where most are', NEEDS_LINKS, () => {
  const project = skillProject();
  project.addSkill('one', undefined, '.agents/skills');
  project.addSkill('two', undefined, 'plugins/tools/skills');
  project.addSkill('three', undefined, 'plugins/tools/skills');
  project.write('.forge/skills/flat.md', '# Flat\n');
  mkdirSync(join(project.root, '.cursor'));
  symlinkSync('../.agents/skills', join(project.root, '.cursor/skills'));
  writeFile(join(project.home, '.claude/skills/mine/SKILL.md'), skillText('mine'));
  const skills = readSkills(project.open());
  assert.deepEqual(
    skills.map(({ name, scope }) => `${name} ${scope}`),
    ['one project', 'three project', 'two project', 'flat project', 'mine user'],
  );
  assert.equal(folderForNewSkills(project.open(), skills), 'plugins/tools/skills');

  const bare = skillProject();
  assert.equal(folderForNewSkills(bare.open(), []), '.claude/skills');
  bare.write('AGENTS.md', '');
  assert.equal(folderForNewSkills(bare.open(), []), '.agents/skills');
});

const fragments = fc.array(
  fc.oneof(
    fc.constantFrom(
      '---',
      'name: x',
      'description: <a>',
      'forged: true',
      '```',
      '## Level History',
      '- **Lv.3** -- x',
      '## Return Protocol',
      'a: [',
      '',
    ),
    fc.string(),
  ),
);

test('any text can be linted, and every problem points at one of its lines', () => {
  fc.assert(
    fc.property(fragments, (lines) => {
      const text = `---\n${lines.join('\n')}`;
      for (const { line } of lint(text)) assert.ok(line >= 1 && line <= text.split('\n').length);
    }),
    SEED,
  );
});

test('a level-up adds one level and loses no line', () => {
  const closed = fragments.filter((lines) => !lines.some((line) => /```|~~~/.test(line)));
  fc.assert(
    fc.property(closed, fc.string({ minLength: 1 }), (lines, origin) => {
      const before = skill({ body: lines.join('\n') });
      const after = levelUp(before, 'SKILL.md', { capability: 'More', addition: 'Do more.', origin });
      assert.equal(levelOf(after), levelOf(before) + 1);
      assert.deepEqual(lostLevels(before, after), []);
      assert.deepEqual(headerOf(after), headerOf(before));
      const rest = after.split('\n');
      for (const line of before.split('\n')) assert.ok(rest.splice(0, rest.indexOf(line) + 1).length > 0, line);
    }),
    SEED,
  );
});

test('a heading inside a fenced example is not the level history, and Return Protocol stays last', () => {
  const before = skill({
    body: '```\n## Level History\n- **Lv.9** -- example\n```\n\n## Return Protocol\n\nReturn.\n',
  });
  const after = levelUp(before, 'SKILL.md', { capability: 'Tags', addition: 'Tag it.', origin: 'a missed tag' });
  assert.ok(
    after.endsWith(
      '```\n\n## Tags\n\nTag it.\n\n## Level History\n\n- **Lv.1** -- Base: as first written.\n' +
        '- **Lv.2** -- Tags. (Origin: a missed tag)\n\n## Return Protocol\n\nReturn.\n',
    ),
  );
});

test('a level that was taken meanwhile is renumbered', () => {
  const current = '## Level History\n- **Lv.1** -- a\n- **Lv.2** -- b\n';
  assert.equal(renumberLevels(current, `${current}- **Lv.2** -- c\n`), `${current}- **Lv.3** -- c\n`);
  const add = (text, letter) =>
    levelUp(text, 'SKILL.md', { capability: 'Pitfalls', addition: `- ${letter}`, origin: letter });
  const [first, second] = [add('# Job\n', 'a'), add('# Job\n', 'b')];
  assert.equal(renumberLevels(first, mergeChange('# Job\n', second, first)), add(first, 'b'));
});
