import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { inputsOf, worktreeOf } from '../../../src/core/app/proposals/inputs';
import { addGuidance, levelOf, levelUp } from '../../../src/core/guidance/skills/levels';
import { changeRule, hasRule } from '../../../src/core/proposals/placement/lines';
import { listingsOfDeletion } from '../../../src/core/proposals/skills/listings';
import { scratchProject } from '../../support/scratch';
import { SKILL, SKILL_PATH, approve, submitRule, undo } from './support';

const HEADING = '## Lessons from past work';
const RULE = 'Keep prices in cents.';
const SECTION = `${HEADING}\n\n- ${RULE}\n`;
const SHOWN = `${HEADING}\n\n- ${RULE}\n- An example.\n`;

function projectWith(files) {
  const scratch = scratchProject({ git: false });
  for (const [path, text] of Object.entries(files)) scratch.write(path, text);
  return { ...scratch, project: scratch.open() };
}

async function check(before, after) {
  for (const ending of ['\n', '\r\n']) {
    const { project, read } = projectWith({ 'AGENTS.md': before.replaceAll('\n', ending) });
    const proposal = await submitRule(project, RULE, 'agent');
    assert.equal(proposal.status, 'pending', before);
    await approve(project, proposal);
    assert.equal(read('AGENTS.md'), after.replaceAll('\n', ending));
    await undo(project, proposal);
    assert.equal(read('AGENTS.md'), before.replaceAll('\n', ending));
  }
}

test("an example that shows Forge's heading, or the rule itself, is neither", async () => {
  for (const example of [
    `\`\`\`md\n${SHOWN}\`\`\`\n`,
    `~~~\n\`\`\`\n${SHOWN}~~~\n`,
    `\`\`\`\`\n\`\`\`sh\nls\n\`\`\`\n${SHOWN}\`\`\`\`\n`,
    `\`\`\`markdown\n\`\`\`sh\nls\n\`\`\`\n${SHOWN}\`\`\`\n`,
    `<example>\n\`\`\`\n\n${SHOWN}\`\`\`\n</example>\n`,
    `1. Like so:\n\n   \`\`\`\n${SHOWN.replace(/^(?=.)/gm, '   ')}   \`\`\`\n`,
    `Like so:\n\n${SHOWN.replace(/^(?=.)/gm, '    ')}`,
    `<!--\n${SHOWN}-->\n`,
    `<example>\n\n${SHOWN}\n</example>\n\nMore.\n`,
    `<good_example name="a">Like so:\n${SHOWN}That is all.</good_example>\n`,
    `<examples>\n<example>\nA.\n</example>\n${SHOWN}</examples>\n`,
    `<details><summary>Old</summary>\n\n${HEADING}\n\n- One.\n\n</details>\n`,
    `<!-- BEGIN GENERATED -->\n${HEADING}\n\n- One.\n<!-- END GENERATED -->\n`,
    `---\nname: app\n${HEADING}\n---\n`,
  ]) {
    await check(example, `${example}\n${SECTION}`);
  }
});

test('a rule joins the real section, and not an example before or after it', async () => {
  const example = `\`\`\`\n${SHOWN}\`\`\`\n`;
  const file = (added) => `${example}\n${HEADING}\n\n* One,\n  wrapped.\n  * Nested.\n${added}\n${example}`;
  await check(file(''), file(`* ${RULE}\n`));
  const fenced = `${HEADING}\n\n- Run:\n\n  \`\`\`\n  # twice\n  make\n  \`\`\`\n`;
  await check(`${fenced}\nA closing remark.\n`, `${fenced}- ${RULE}\n\nA closing remark.\n`);
});

test('tags hide a section only when they are paired around it, and a rule between others is still said', async () => {
  const file = (added) =>
    `Open with \`<a>\`, or <name>.\n\n${HEADING}\n\n- One <b>two</b>.\n${added}\nClose with \`</a>\`.\n`;
  await check(file(''), file(`- ${RULE}\n`));
  const followed = (added) => `${HEADING}\n\n- One.\n${added}\n<example>Like so:\n\n- Two.\n\n</example>\n`;
  await check(followed(''), followed(`- ${RULE}\n`));
  const shown = '# App\n\n<example>\n\n## Shown\n\n</example>\n\n';
  await check(`${shown}~~~\nmake\n`, `${shown}${SECTION}\n~~~\nmake\n`);
  assert.equal(hasRule(`<rules>\n${SECTION}</rules>\n`, RULE), true);
});

test('a rule goes above a fence or a comment that is never closed', async () => {
  const open = '## Build\n\nRun:\n\n```sh\nmake\n';
  await check(`# App\n\n${open}`, `# App\n\n${SECTION}\n${open}`);
  await check(`# App\n\nLike so:\n\n~~~\n${SHOWN}`, `# App\n\n${SECTION}\nLike so:\n\n~~~\n${SHOWN}`);
  await check('Be brief.\n\n<!-- later\n', `Be brief.\n\n${SECTION}\n<!-- later\n`);
});

test('whatever a file holds, an added rule is a real list item and no other line changes', () => {
  const line = fc.constantFrom(
    ...['', '', HEADING, '# A', '### B', 'Text:', '- a', '  - b', ' * c', '-', '1. d', '> e', '    f', '---', '==='],
    ...['```', '```md', '````', '~~~', '  ```', '<!--', '-->', '<a>', '</a>', '<pre>', '<div>x', '| g |'],
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 10 }), (lines) => {
      const before = lines.map((each) => `${each}\n`).join('');
      const after = changeRule(before, { text: RULE });
      const others = (text) => text.split('\n').filter((each) => each && each !== HEADING && !each.includes(RULE));
      assert.ok(hasRule(after, RULE), after);
      assert.deepEqual(others(after), others(before));
      assert.deepEqual(others(changeRule(after, { text: null, replaces: RULE })), others(before));
    }),
    { seed: 3, numRuns: 1500 },
  );
});

test("a skill's sections and levels are not looked for in its examples", () => {
  const example = '## Tips\n\n## Level History\n\n- **Lv.7** -- Shown.\n';
  for (const quoted of [`<!--\n${example}-->\n`, `- Like so:\n\n  ~~~\n${example.replace(/^(?=.)/gm, '  ')}  ~~~\n`]) {
    const text = `${SKILL}\n${quoted}`;
    assert.equal(levelOf(text), 1);
    assert.equal(addGuidance(text, 'Tips', '- Rest.'), `${text}\n## Tips\n\n- Rest.\n`);
  }
  assert.equal(levelOf(`${SKILL}\n## Level History\n\n- Lv.2\n\n\`\`\`\n- Lv.9\n\`\`\`\n`), 2);
  const grown = levelUp(`${SKILL}\n\`\`\`sh\nmake\n`, SKILL_PATH, {
    capability: 'Tips',
    addition: '- Rest.',
    origin: 'x',
  });
  assert.equal(levelOf(grown), 2);
  assert.match(grown, /## Tips\n\n- Rest\.\n[^]*## Steps[^]*```sh\nmake\n$/);
});

test("a deleted skill's whole entry leaves master-memory.md, and an example of one stays", () => {
  const example = '```\n- `release` (Lv.1) -- shown\n```\n';
  const { project } = projectWith({
    'master-memory.md': `- \`release\` (Lv.1) -- publishes\n  a release\n- \`ship\` -- ships\n\n${example}`,
  });
  const [{ after }] = listingsOfDeletion(worktreeOf(project), { name: 'release', path: SKILL_PATH });
  assert.equal(after, `- \`ship\` -- ships\n\n${example}`);
});

test('an import in an example loads nothing', () => {
  const loads = (text) =>
    inputsOf(projectWith({ 'CLAUDE.md': text, 'AGENTS.md': 'A.\n' }).project).instructions.loads(
      'claude-code',
      'AGENTS.md',
    );
  assert.deepEqual(['@AGENTS.md\n', '~~~\n@AGENTS.md\n~~~\n', '<!-- @AGENTS.md -->\n'].map(loads), [
    true,
    false,
    false,
  ]);
});
