import assert from 'node:assert/strict';
import { test } from 'node:test';
import { answerDossier, handOutDossier } from '../../../src/core/app/analyst/dossiers';
import { proposeFix } from '../../../src/core/app/audit/audit';
import { approve } from '../proposals/support';
import { audited } from './support';

const found = (files) => audited(files, { git: false }).found();
const RULE = '- Keep every handler free of business logic.\n';

test('plain contradictions are found within a file and between two', async () => {
  const pairs = [
    ['Always use semicolons.', 'Never use semicolons.'],
    ['Use `npm` to install packages.', 'Never use `npm`.'],
    ['Use pnpm, not npm.', 'Always use npm.'],
    ['Use tabs for indentation.', 'Use spaces for indentation.'],
    ['Keep lines under 100 characters.', 'Keep lines under 120 characters.'],
    ['**Always** squash commits before merging.', 'Do not squash commits before merging.'],
  ];
  for (const [one, other] of pairs) {
    assert.deepEqual(
      await found({ 'AGENTS.md': `## A\n\n- ${one}\n\n## B\n\n- ${other}\n` }),
      ['contradiction AGENTS.md:7'],
      one,
    );
    const between = await found({
      'CLAUDE.md': `# The longer of the two files\n\n- ${one}\n`,
      'GEMINI.md': `- ${other}\n`,
    });
    assert.deepEqual(between, ['contradiction GEMINI.md:1'], one);
  }
});

test('rules for different cases contradict nothing, and like sections repeat nothing', async () => {
  const texts = [
    '- Use `fetch` in the browser.\n- Never use `fetch` in workers.\n',
    '- Use `npm` for the docs.\n- Do not use `npm` unless you work on the docs.\n',
    'Only acceptable:\n\n- in tests\n\n**Never acceptable:**\n\n- in handlers\n',
    '## Unit tests\n\n- Always mock the database.\n\n## Integration tests\n\n- Never mock the database.\n',
    '## Web\n\n- Use port 3000.\n\n## API\n\n- Use port 8080.\n',
    '- Python\n  - Use 4 spaces.\n- Ruby\n  - Use 2 spaces.\n',
    `## Staging database\n\n${RULE}\n## Production database\n\n${RULE}`,
    '- Never run `git branch -d` here.\n- Never run `git branch -D` here.\n',
    '- Always request a review from Claude.\n- Always request a review from Codex.\n',
    '- Run tests before committing.\n- Do not run tests after pushing.\n',
    '# Shop\n\n## Style\n\n### Go\n\n- Use tabs for indentation.\n\n### YAML\n\n- Use spaces for indentation.\n',
    `# Shop\n\n## Services\n\n### Orders\n\n${RULE}\n### Billing\n\n${RULE}`,
    '## Do\n\n- Use `Result`.\n\n## Don’t\n\n- Use `unwrap`.\n\n## More\n\nNever use `unwrap`.\n',
    `${RULE}\n\`\`\`md\n${RULE}\`\`\`\n`,
  ];
  for (const text of texts) assert.deepEqual(await found({ 'AGENTS.md': text }), [], text);
});

test('a repeated line can be taken out, and a copied file is one finding', async () => {
  const project = audited({ 'AGENTS.md': `## A\n\n${RULE}\n## B\n\n- Be brief.\n${RULE.replace('Keep', '**Keep**')}` });
  const [finding] = await project.findings();
  assert.deepEqual([finding.line, finding.message], [8, 'This repeats line 3.']);
  await approve(project.open(), { id: await proposeFix(project.context(), finding.id) });
  assert.equal(project.read('AGENTS.md'), `## A\n\n${RULE}\n## B\n\n- Be brief.\n`);

  const text = `${RULE}- Run the migrations before you start.\n`;
  const [copy, ...others] = await audited({ 'AGENTS.md': `# Shop\n\n${text}`, 'CLAUDE.md': text }).findings();
  assert.deepEqual([copy.file, others], ['CLAUDE.md', []]);
  assert.match(copy.message, /^This repeats line 3 of `AGENTS.md`, and 1 more statement .* `@AGENTS.md` instead/);
});

test('a model’s pair is checked, and stands until one of its lines is reworded', async () => {
  const text = '- Commit straight to the trunk.\n- Every change goes through a pull request.\n';
  const project = audited({ 'AGENTS.md': text });
  const ask = () => handOutDossier(project.context(), { kind: 'instructions' }, 'the command line');
  assert.match((await ask()).text, /# AGENTS.md\nL1 \(line 1\) Commit straight to the trunk\.\nL2 /);
  const pair = {
    first: { id: 'L1', quote: 'straight to the trunk' },
    second: { id: 'L2', quote: 'a pull request' },
    why: 'L1 skips the review.',
  };
  const contradictions = [
    pair,
    { ...pair, second: { id: 'L2', quote: 'never reviewed' } },
    { ...pair, second: pair.first },
  ];
  const taken = await answerDossier(
    project.context(),
    { text: JSON.stringify({ contradictions }), file: 'reply' },
    'the command line',
  );
  assert.deepEqual(
    [taken.accepted, taken.refused.map(({ item }) => item)],
    [1, ['contradictions 2', 'contradictions 3']],
  );
  assert.equal((await ask()).isEmpty, true);

  project.write('AGENTS.md', `# Shop\n\n${text}`);
  const [{ line, message }] = await project.findings();
  assert.deepEqual([line, message], [4, 'A model found that this contradicts line 3: the first skips the review.']);
  project.write('AGENTS.md', text.replace('straight to the trunk', 'to a branch'));
  assert.deepEqual([await project.found(), (await ask()).isEmpty], [[], false]);
});
