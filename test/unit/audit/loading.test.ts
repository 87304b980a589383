import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { worktreeOf } from '../../../src/core/app/proposals/inputs';
import { heaviestLoad } from '../../../src/core/guidance/instructions/cost';
import { InstructionFiles } from '../../../src/core/guidance/instructions/files';
import { loadedInstructions } from '../../../src/core/guidance/instructions/loaded';
import { approve, submitRule, undo } from '../proposals/support';
import { audited, pending } from './support';

const filler = (lines, word = 'Fact') =>
  Array.from({ length: lines }, (_, index) => `${word} ${index}é${'x'.repeat(90)}\n\n`).join('');
const unloaded = async (files) => (await audited(files).found()).filter((each) => each.startsWith('not_loaded'));

test('a file that its agent never reads is found', async () => {
  const found = await unloaded({
    '.claude/claude.md': 'One.\n',
    'GEMINI.md': 'Two.\n',
    '.gemini/settings.json': '{ "context": { "fileName": ["AGENTS.md"] }, // ours\n}',
    'AGENTS.md': 'Three.\n',
    'AGENTS.override.md': 'Four.\n',
    'old/CLAUDE.md': 'Five.\n',
    'new/CLAUDE.md': 'Six.\n',
    '.claude/settings.json': '{ "claudeMdExcludes": ["**/old/CLAUDE.md"] }',
    '.cursor/rules/style.md': 'Seven.\n',
    '.cursor/rules/read.mdc': 'Eight.\n',
    '.claude/skills/ship/skill.md': 'Nine.\n',
  });
  const files = [
    '.claude/claude.md',
    '.claude/skills/ship/skill.md',
    '.cursor/rules/style.md',
    'AGENTS.md',
    'GEMINI.md',
    'old/CLAUDE.md',
  ];
  assert.deepEqual(
    found,
    files.map((file) => `not_loaded ${file}:1`),
  );
});

test('Codex’s limit counts bytes, down the folders, and follows its setting', async () => {
  const [long, half] = [filler(400), filler(200)];
  const line = Buffer.from(long).subarray(0, 32_768).toString().split('\n').length;
  assert.deepEqual(await unloaded({ 'AGENTS.md': long }), [`not_loaded AGENTS.md:${line}`]);
  assert.match(
    (await unloaded({ 'AGENTS.md': half, 'web/AGENTS.md': filler(200, 'Page') })).join(),
    /^not_loaded web\/AGENTS.md:2\d\d$/,
  );
  assert.deepEqual(await unloaded({ 'AGENTS.md': long, '.codex/config.toml': 'project_doc_max_bytes = 65_536\n' }), []);
});

test('a rule goes where Codex still reads, and the hook knows what it does not', async () => {
  const text = `# Shop\n\n${filler(200)}## More\n\n${filler(200, 'More')}## Lessons from past work\n\n- An old rule.\n`;
  const project = audited({ 'AGENTS.md': text });
  const proposal = await submitRule(project.open(), 'Seed the database first.');
  await approve(project.open(), proposal);
  const loaded = loadedInstructions(project.root, 'codex');
  assert.deepEqual(
    [loaded.includes('- Seed the database first.\n\n## More'), loaded.includes('An old rule')],
    [true, false],
  );
  await undo(project.open(), proposal);
  assert.equal(project.read('AGENTS.md'), text);
});

const STEPS = Array.from({ length: 6 }, (_, index) => `${index + 1}. Step ${'y'.repeat(200)}\n`).join('');
const WEB = `See [the pages](web/pages/home.tsx), \`web/app.tsx\` and \`web/theme.css\`.\n\n### Details\n\n${filler(12, 'Web').trimEnd()}\n`;
const LARGE = {
  'CLAUDE.md': `# Shop\n\n## Overview\n\n${filler(12)}## Web\n\n${WEB}\n## Cutting a release\n\n${STEPS}`,
  ...Object.fromEntries(['web/pages/home.tsx', 'web/app.tsx', 'web/theme.css', ...'abcdef'].map((path) => [path, ''])),
};

test('a procedure that holds an order for every task stays', async () => {
  const text = LARGE['CLAUDE.md'].replace(STEPS, `Every change needs a new version.\n\n${STEPS}`);
  const [, ...moves] = await audited({ ...LARGE, 'CLAUDE.md': text }).findings({ contextBudget: 500 });
  assert.deepEqual(
    moves.map(({ text }) => text),
    ['## Web'],
  );
});

test('over budget, a folder’s section and a long procedure move out whole, and can move back', async () => {
  const project = audited(LARGE);
  assert.deepEqual(await project.found(), []);
  const [, web, release] = await project.findings({ contextBudget: 500 });
  assert.match(web.message, /^“Web” concerns only `web\/`\. Moving it to `web\/CLAUDE\.md` saves about 3\d\d tokens/);
  assert.match(release.message, /^“Cutting a release” is a procedure .* saves about 2\d\d tokens/);

  await project.scan({ contextBudget: 500 });
  // A scan that knows no budget keeps to the last one.
  const moves = pending(await project.scan());
  await approve(project.open(), ...moves);
  const skill = '.claude/skills/cutting-a-release/SKILL.md';
  assert.equal(
    project.read('CLAUDE.md'),
    `# Shop\n\n## Overview\n\n${filler(12)}## Web\n\nBefore you work in \`web/\`, read \`web/CLAUDE.md\`.\n\n## Cutting a release\n\nFollow the steps in \`${skill}\`.\n`,
  );
  assert.equal(project.read('web/CLAUDE.md'), `# Web\n\n${WEB.replace('(web/', '(').replace('### ', '## ')}`);
  assert.ok(project.read(skill).endsWith(`---\n\n# Cutting a release\n\n${STEPS}`));
  assert.deepEqual(
    project.json('check').filter(({ level }) => level === 'error'),
    [],
  );

  for (const move of moves) await undo(project.open(), move);
  assert.deepEqual(
    [project.read('CLAUDE.md'), existsSync(join(project.root, 'web/CLAUDE.md'))],
    [LARGE['CLAUDE.md'], false],
  );
});

test('a section about several folders goes to one rule for all of them, and a plugin’s skills cost nothing', async () => {
  const skill = `---\nname: far\ndescription: ${'z'.repeat(4000)}\n---\n`;
  const project = audited({
    ...LARGE,
    'CLAUDE.md': `# Shop\n\n## Pages (\`web/pages/\`)\n\n${filler(12)}### Mail (\`mail/\`)\n\nPlain text.\n`,
    'mail/send.ts': '',
    'plugins/far/skills/far/SKILL.md': skill,
  });
  const [total] = await project.findings({ contextBudget: 100 });
  assert.match(total.message, /^Claude Code loads about 3\d\d tokens/);
  const [{ changes }] = pending(await project.scan({ contextBudget: 100 }));
  assert.match(changes[0].after, /Before you work in `web\/pages\/` or `mail\/`, read `\.claude\/rules\/pages\.md`\./);
  assert.match(changes[1].after, /^---\npaths:\n {2}- web\/pages\/\*\*\n {2}- mail\/\*\*\n---\n\n# Pages/);
});

test('a person’s own file, a section about everything else and a closing word do not move', async () => {
  const movesIn = async (files) => pending(await audited({ ...LARGE, ...files }).scan({ contextBudget: 100 }));
  assert.deepEqual(await movesIn({ 'CLAUDE.md': '# Shop\n', 'CLAUDE.local.md': LARGE['CLAUDE.md'] }), []);
  assert.deepEqual(await movesIn({ 'CLAUDE.md': `## Everything outside \`web/\`\n\n${WEB}` }), []);
  const [{ changes }] = await movesIn({ 'CLAUDE.md': `## Web\n\n${WEB}\n---\n\nNever push to main.\n` });
  assert.match(changes[0].after, /read `web\/CLAUDE\.md`\.\n\n---\n\nNever push to main\.\n$/);
});

test('what Codex cuts off does not count against its budget', () => {
  const { open } = audited({ 'AGENTS.md': 'x'.repeat(40_000) });
  const files = new InstructionFiles(worktreeOf(open()), ['codex']);
  assert.equal(heaviestLoad(files, []).tokens, 32_768 / 4);
});

test('Gemini gets its rule in the file that it is set to read', () => {
  const { open } = audited({
    '.gemini/settings.json': '{ "context": { "fileName": "AGENTS.md" } }',
    'GEMINI.md': 'Old.\n',
  });
  assert.equal(new InstructionFiles(worktreeOf(open()), ['gemini']).ruleFile(), 'AGENTS.md');
});

test('Copilot’s `applyTo` counts however YAML spells the key', async () => {
  const file = (key) => `---\n${key}: "src/**"\n---\nUse tabs.\n`;
  const found = await unloaded({
    '.github/instructions/quoted.instructions.md': file('"applyTo"'),
    '.github/instructions/spaced.instructions.md': file('applyTo '),
    '.github/instructions/other.instructions.md': file('globs'),
  });
  assert.deepEqual(found, ['not_loaded .github/instructions/other.instructions.md:1']);
});
