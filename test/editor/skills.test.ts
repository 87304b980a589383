import assert from 'node:assert/strict';
import { after, before, test } from 'node:test';
import { Transcript } from '../../scripts/sample/transcript.mjs';
import { eventually } from '../support/eventually';
import { scratchFolder, scratchProject } from '../support/scratch';
import { doJob } from '../unit/skills/job';
import { dayOf } from '../unit/skills/support';
import { launchEditor } from './support/editor';

const SKILL = '.claude/skills/verify-change/SKILL.md';
const project = scratchProject();
const draft = project.write(
  '.claude/skills/notes/SKILL.md',
  '---\nname: notes\ndescription: Writes release notes. Use whenever the user asks for them.\n---\n\nRead the log.\n',
);
let editor;

const button = (name) => editor.webview().getByRole('button', { name, exact: true });
const notified = (text, action) => editor.notification(text).getByRole('button', { name: action, exact: true }).click();
const clearNotifications = () => editor.command('notifications.clearAll');
const problems = () =>
  editor.host(
    (vscode, path) =>
      vscode.languages
        .getDiagnostics(vscode.Uri.file(path))
        .filter(({ source }) => source === 'Forge')
        .map(({ code }) => code),
    draft,
  );

async function finishEncounter() {
  await editor.answer('What would you say', 'verify this');
  await editor.quickItem('Medium').click();
  await editor.quickItem('It worked').click();
}

before(async () => {
  project.commit('Start');
  // The editor's own fixes would light the bulb before Forge has offered any.
  editor = await launchEditor(project, { settings: { 'chat.disableAIFeatures': true } });
});
after(() => editor?.close());

test('a gap is recorded, forged with a tested script, approved, staged and levelled up', async () => {
  await editor.view('Skills');
  await editor.run('Forge: Record Skill Gap');
  await editor.answer('What had to be done by hand?', 'Verify a change');
  await editor.answer('Its name', 'verify-change');
  for (const [index, step] of ['make lint', 'make test', ''].entries()) await editor.answer(`Step ${index + 1}:`, step);
  await finishEncounter();
  await editor.notification('Recorded verify-change.').waitFor();
  const gap = await editor.row('Skills', 'verify-change');
  await gap.hover();
  await gap.getByRole('button', { name: 'Forge Skill from Gap' }).click();
  await editor.notification('cannot be forged. It was met 1 time, and needs 2 encounters.').waitFor();
  await gap.click({ position: { x: 60, y: 10 } });
  await editor.webview().getByText('Can be forged').waitFor();
  await editor.screenshot('skills-gap');
  await clearNotifications();

  await editor.run('Forge: Record Skill Gap');
  await editor.quickItem('verify-change').click();
  await finishEncounter();
  await notified('is ready to forge', 'Forge');
  await editor.quickItem('As a companion script').click();
  await editor.webview().getByText('checks-run.sh is untested').waitFor();
  assert.equal(await button('Approve').isDisabled(), true);
  await button('Test Scripts').click();
  await editor.quickItem('Run Tests').waitFor();
  await editor.screenshot('skills-scripts');
  await editor.quickItem('Run Tests').click();
  await button('Approve').click();
  await notified('Forged verify-change at Lv.1', 'Stage in Git');
  await eventually(() => assert.match(project.git(['diff', '--cached', '--name-only']), /verify-change\/SKILL\.md/));

  await (await editor.row('Skills', 'validating 0/3')).waitFor();
  await editor.run('Forge: Level Up Skill');
  await editor.quickItem('verify-change').click();
  await editor.answer('Name the new capability', 'Coverage');
  await editor.answer('What should the agent do?', 'Run `make coverage` too.');
  await editor.answer('What would you say', 'check coverage');
  await editor.quickItem('Only this').click();
  await editor.answer('What prompted this?', 'an untested branch');
  await button('Approve').click();
  await (await editor.row('Skills', 'Lv.2')).waitFor();
  assert.match(project.read(SKILL), /Lv\.2\*\* -- Coverage\. \(Origin: an untested branch\)/);
  assert.match(project.read(SKILL), /says "check coverage", follow the section "Coverage" alone/);
  await editor.screenshot('skills-levelled');
  await clearNotifications();
});

test('New Skill offers again what was typed before Escape', async () => {
  await editor.run('Forge: New Skill');
  await editor.answer('What does the skill do?', 'Rotate the keys');
  await editor.answer('Its name', 'rotate-keys');
  await editor.page.getByText('Step 1:').first().waitFor();
  await editor.promptInput().press('Escape');
  await editor.run('Forge: New Skill');
  await eventually(async () => assert.equal(await editor.promptInput().inputValue(), 'Rotate the keys'));
  await editor.answer('What does the skill do?', 'Rotate the keys');
  await editor.answer('Its name', 'rotate-keys');
  for (const [index, step] of ['make keys', 'Tell the team', ''].entries())
    await editor.answer(`Step ${index + 1}:`, step);
  await editor.answer('What would you say', 'new keys');
  await editor.answer('What prompted this?', '');
  await editor.webview().getByRole('heading', { name: 'New skill: rotate-keys' }).waitFor();
});

test('SKILL.md is linted as it is typed, and a quick fix mends it', async () => {
  await editor.openFile(draft);
  await editor.page.locator('.view-line', { hasText: /name:\snotes/ }).click();
  await editor.page.keyboard.type('2');
  await eventually(async () => assert.deepEqual(await problems(), ['name-folder-mismatch']));
  // The editor drops a request for fixes when it starts one of its own, whose end the light bulb shows.
  await editor.page.locator('.squiggly-error').first().waitFor({ state: 'attached' });
  await editor.page.locator('.lightBulbWidget:visible, .codicon-gutter-lightbulb').waitFor();
  await editor.page.keyboard.press('ControlOrMeta+.');
  await editor.page.locator('.action-widget', { hasText: 'Name it notes' }).waitFor();
  await editor.screenshot('skills-lint');
  await editor.page.keyboard.press('Enter');
  await eventually(async () => assert.deepEqual(await problems(), []));
  assert.equal(await editor.host((vscode) => vscode.window.activeTextEditor.document.lineAt(1).text), 'name: notes');
});

test('Check and List report on the store, and mutation analysis says what it lacks', async () => {
  project.git(['reset', '--quiet']);
  await editor.run('Forge: Check Skills');
  await editor.webview().getByText('verify-change is not tracked by git').waitFor();
  await editor.screenshot('skills-check');
  await editor.run('Forge: List Skill Gaps');
  await editor.webview().getByText('from gap-001').waitFor();
  await editor.command('forge.analyseMutations');
  await editor.notification('needs 10 retrospectives, and there are 0').waitFor();
});

test('a job that people keep asking for is named by the person, and opens as a draft', async () => {
  const folder = scratchFolder();
  for (const number of [1, 2, 3])
    doJob(new Transcript({ name: `job ${number}`, cwd: project.root, startedAt: dayOf(number) }), number).save(folder);
  project.json('scan', '--transcripts', folder);
  await clearNotifications();
  const gap = await editor.row('Skills', 'review-comments');
  await gap.hover();
  await editor.screenshot('skills-job');
  await gap.getByRole('button', { name: 'Forge Skill from Gap' }).click();
  await editor.answer('What does the skill do?', 'Answer a review');
  await editor.answer('Its name', 'answer-review');
  await editor.webview().getByRole('heading', { name: 'New skill: answer-review' }).waitFor();
  await editor.webview().getByText('git push -u origin {branch}').first().waitFor();
  await editor.screenshot('skills-job-draft');
});
