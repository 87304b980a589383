import assert from 'node:assert/strict';
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { scratchFolder, writeFile } from '../support/scratch';
import { SKILL, SKILL_PATH, recordOf } from '../unit/proposals/support';
import { launchEditor } from './support/editor';

const project = sampleProject();
const NEW_SKILL = '.claude/skills/ship/SKILL.md';
const OWN_WORDS = 'Always run tests with `uv run pytest`.';
let editor;
let original;

const page = () => editor.webview();
const button = (name) => page().getByRole('button', { name, exact: true });
const sees = (text) => page().getByText(text).first().waitFor();
const heading = (text) => page().getByRole('heading', { name: text, level: 1 }).waitFor();
const proposal = (text) => project.json('proposals', '--all').find(({ title }) => title.includes(text));
const open = async (text) => {
  await editor.command('forge.openProposal', proposal(text).id);
  await heading(text);
};

before(async () => {
  project.commit('Add a release skill', { [SKILL_PATH]: SKILL });
  original = project.read('AGENTS.md');
  const records = [
    { ...recordOf(NEW_SKILL, null, SKILL.replace('name: release', 'name: ship')), op: 'insert_skill' },
    recordOf(SKILL_PATH, SKILL, `${SKILL}${'3. Write <b>the notes</b>\u200b.\n'.repeat(4)}`, {
      sourceFrictionIds: ['a'],
    }),
  ];
  project.json('propose', writeFile(join(scratchFolder(), 'queue.json'), JSON.stringify(records)));
  project.json('scan');
  // A scan in the background would refresh the pages that these tests leave out of date on purpose.
  editor = await launchEditor(project, {
    settings: { 'forge.watch': false },
  });
});
after(() => editor?.close());

test('a rule opens from the view with its diff, backtest and evidence, and in the diff editor', async () => {
  await (await editor.row('Proposals', 'AGENTS.md')).click();
  await (await editor.row('Proposals', 'Run pytest through uv run')).click();
  await sees(/Would have applied in 6 of 9 past conversations/);
  await sees(/ModuleNotFoundError/);
  assert.match(await page().locator('.diff .added').last().innerText(), /Run `pytest` through `uv run`/);
  const badge = editor.page
    .locator('.activitybar .action-item', { has: editor.page.getByLabel(/^Forge/) })
    .locator('.badge-content');
  await eventually(async () => assert.equal(await badge.innerText(), String(project.json('proposals').length)));
  await editor.screenshot('review-rule');

  await button('Compare side by side').click();
  await editor.page.locator('.monaco-diff-editor .modified', { hasText: 'Lessons from past work' }).first().waitFor();
  await editor.command('workbench.action.closeActiveEditor');
});

test('an edit survives hiding the page, a changed file is shown again, and Undo leaves the person’s own change', async () => {
  await button('Edit').click();
  await page().getByLabel('Rule').fill(OWN_WORDS);
  await editor.screenshot('review-edit');
  await editor.openFile(join(project.root, 'README.md'));
  await editor.command('workbench.action.closeActiveEditor');
  await button('Save').click();
  await sees('edited by you');

  const changed = `${original}\nWritten meanwhile.\n`;
  project.write('AGENTS.md', changed);
  await button('Approve').click();
  await sees('Nothing was written');
  await sees('Written meanwhile.');
  assert.equal(project.read('AGENTS.md'), changed);

  await button('Approve').click();
  await sees(/^Applied on/);
  assert.equal(project.read('AGENTS.md'), `${changed}\n## Lessons from past work\n\n- ${OWN_WORDS}\n`);
  await editor.screenshot('review-applied');
  await button('Undo').click();
  await button('Approve').waitFor();
  assert.equal(project.read('AGENTS.md'), changed);
  project.write('AGENTS.md', original);
});

test('Reject keeps the reason, by keyboard, and Later leaves the proposal pending', async () => {
  await button('Reject').press('Enter');
  await page().getByLabel('Reason').fill('We are leaving uv');
  await page().getByLabel('Reason').press('Enter');
  await eventually(() => assert.equal(proposal('sqlalchemy').reason, 'We are leaving uv'));
  const { id } = project.json('lessons').find(({ title }) => title.includes('sqlalchemy'));
  await editor.command('forge.openLesson', id);
  await sees('You rejected what Forge drafted from this');
  await editor.screenshot('lesson-rejected');
  await open('npm run build');
  await button('Later').click();
  await (await editor.row('Proposals', 'Later')).waitFor();
  assert.equal(proposal('npm run build').status, 'pending');
});

test('a dropped proposal shows its gate, its scores and its text as text', async () => {
  await open('release');
  await sees('compression_gate_growth_unsupported');
  await sees('<b>the notes</b>');
  await sees('U+200B');
  assert.equal(await button('Approve').count(), 0);
  await editor.configure('workbench.colorTheme', 'Default Light Modern');
  await page().getByRole('table', { name: 'Gates' }).scrollIntoViewIfNeeded();
  await editor.screenshot('review-dropped');
});

test('New Rule opens a review and writes nothing', async () => {
  await editor.run('Forge: New Rule');
  await editor.answer('One line that tells agents', 'Keep prices in whole cents.');
  await editor.answer('What happened', 'Rounding went wrong.');
  await heading('Keep prices in whole cents.');
  assert.equal(project.read('AGENTS.md'), original);
});

test('unsaved edits in a link to the target stop Approve, and a reworded rule stops Undo', async () => {
  const link = join(project.root, 'CLAUDE.md');
  symlinkSync('AGENTS.md', link);
  await editor.openFile(link);
  await editor.host((vscode) =>
    vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(0, 0), 'Unsaved.\n')),
  );
  await open('whole cents');
  await button('Approve').click();
  await sees('CLAUDE.md, which is the same file as AGENTS.md, has unsaved changes');
  await editor.screenshot('review-unsaved');
  assert.equal(project.read('AGENTS.md'), original);
  await editor.openFile(link);
  await editor.command('workbench.action.revertAndCloseActiveEditor');
  rmSync(link);

  await open('whole cents');
  await button('Approve').click();
  await sees(/^Applied on/);
  const approved = project.read('AGENTS.md');
  project.write('AGENTS.md', approved.replace('whole cents', 'cents, never floats'));
  await button('Undo').click();
  await sees('The rule was changed by hand');
  await eventually(async () => assert.equal(await button('Undo').isDisabled(), true));
  assert.equal(proposal('whole cents').status, 'applied');
  await editor.screenshot('review-undo-blocked');

  project.write('AGENTS.md', approved);
  await button('Check again').click();
  await button('Undo').click();
  await button('Approve').waitFor();
  assert.equal(project.read('AGENTS.md'), original);
});

test('Apply All writes the batch, offers to stage the skill, and the history undoes one change', async () => {
  await editor.configure('forge.contextBudget', 50);
  await editor.run('Forge: Review Proposals');
  await heading('proposals to review');
  await sees('over the budget of 50 tokens');
  await editor.screenshot('review-batch');
  await button('Compare side by side').click();
  await editor.page.locator('.multiDiffEditor', { hasText: 'SKILL.md' }).first().waitFor();
  await editor.screenshot('review-changes');
  await editor.command('workbench.action.closeActiveEditor');

  await button('Apply All').click();
  await heading('Nothing to review');
  assert.match(project.read('AGENTS.md'), /whole cents[^]*docker compose up -d db/);
  assert.doesNotMatch(project.read('AGENTS.md'), /pytest|npm run build/);
  await editor.notification('Applied').getByRole('button', { name: 'Stage in Git' }).click();
  await eventually(() => assert.match(project.git(['diff', '--cached', '--name-only']), /ship\/SKILL\.md/));

  const entry = page().getByRole('listitem').filter({ hasText: NEW_SKILL });
  await entry.getByText('Undo…').click();
  await editor.screenshot('review-history');
  await entry.getByRole('button', { name: 'Undo', exact: true }).click();
  await heading('1 proposal to review');
  assert.equal(existsSync(join(project.root, '.claude/skills/ship')), false);
});

test('a stale name inside a rule is a question, which the person answers by editing', async () => {
  const rule = '- Never log tokens (e.g. `scripts/audit.sh` did).\n';
  project.commit('Add an audit', { 'AGENTS.md': `# Shop\n\n${rule}`, 'scripts/audit.sh': 'true\n' });
  project.commit('Drop the audit', { 'scripts/audit.sh': null });
  await editor.run('Forge: Find Improvements');
  await page().getByRole('button', { name: 'scripts/audit.sh' }).click();
  await sees('Line 3 needs rewording');
  assert.equal(await button('Approve').isDisabled(), true);
  await editor.screenshot('review-question');
  await button('Edit').click();
  await page().getByLabel('AGENTS.md').fill('# Shop\n\n- Never log tokens.\n');
  await button('Save').click();
  await sees('edited by you');
  await button('Approve').click();
  await sees(/^Applied on/);
  assert.equal(project.read('AGENTS.md'), '# Shop\n\n- Never log tokens.\n');
});
