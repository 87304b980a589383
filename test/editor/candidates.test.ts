// Deciding on candidates, in order. Each test carries on from the one before.
import assert from 'node:assert/strict';
import test, { after, before } from 'node:test';
import { readLessons } from '../../src/core/learn/catalogue';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { candidateOf, mine, toldAtStart } from '../unit/lessons/support';
import { launchEditor } from './support/editor';

const CANDIDATES = [
  candidateOf('labels', {
    title: '`make labels` needs the fonts',
    rule: 'Run `make fonts` before `make labels`; the label printer needs them.',
    ...{ failing: 'make labels', working: 'make fonts labels', fix: 'Run `make fonts` first', occurrences: 5 },
    error: 'font not found: Crumb Sans',
  }),
  candidateOf('oven', {
    title: '`make oven-test` times out',
    rule: '`make oven-test` times out waiting for the simulator.',
    ...{ failing: 'make oven-test', error: 'timed out waiting for the simulator', fix: null, occurrences: 4 },
    doubt: 'No change was seen to cure it.',
  }),
  candidateOf('short', {
    ...{ kind: 'correction', title: 'Keep answers short', rule: 'Keep answers short.', occurrences: 3 },
    doubt: 'You asked for it several times, but it may have been meant only for those tasks.',
  }),
  candidateOf('lint', { title: '`make lint` finds unused imports' }),
];

const project = sampleProject();
let editor;
const button = (name) => editor.webview().getByRole('button', { name, exact: true });
const lessonNamed = (id) => readLessons(project.open()).find((lesson) => lesson.id === id);

/** Waits for the view to count this many candidates, since rows move and their buttons do nothing while it is redrawn. */
async function clickOnRow(text, action, candidates) {
  await (await editor.row('Landmines', new RegExp(`Candidates\\s*${candidates}`))).waitFor();
  const row = await editor.row('Landmines', text);
  await row.hover();
  await row.getByRole('button', { name: action }).click();
}

before(async () => {
  project.json('scan');
  const sure = readLessons(project.open()).filter(({ confidence }) => confidence === 'sure');
  await mine(project, [...sure, ...CANDIDATES]);
  // A scan would mine the sample again, which does not hold these.
  editor = await launchEditor(project, { settings: { 'forge.watch': false } });
});
after(() => editor?.close());

test('candidates have a group of their own, and a page that says why', async () => {
  assert.match(await (await editor.row('Landmines', 'Candidates')).innerText(), /Candidates\s*4/);
  await (await editor.row('Landmines', 'make labels')).click();
  await editor.webview().getByText('Its fix worked only once.').waitFor();
  assert.deepEqual(await editor.webview().locator('.actions button').allInnerTexts(), ['Confirm', 'Reword', 'Dismiss']);
  await (await editor.row('Landmines', 'make labels')).hover();
  await editor.screenshot('candidates-dark');
});

test('one click confirms a candidate, which is then told and proposed, and another takes that back', async () => {
  await clickOnRow('make labels', 'Confirm Candidate', 4);
  const toast = editor.notification('A rule for AGENTS.md waits for your review');
  // A toast stays for as long as the pointer is on it.
  await toast.hover();
  await (await editor.row('Landmines', /make labels[^]*confirmed/)).waitFor();
  assert.match(toldAtStart(project), /make fonts/);
  await button('Take Back').waitFor();
  await editor.screenshot('candidates-confirmed');
  await toast.getByRole('button', { name: 'Review' }).click();
  await editor.webview().getByRole('table', { name: 'Changes to AGENTS.md' }).getByText('make fonts').waitFor();

  await (await editor.row('Landmines', 'make labels')).click();
  await button('Take Back').click();
  await button('Confirm').waitFor();
  assert.doesNotMatch(toldAtStart(project) + JSON.stringify(project.json('proposals')), /make fonts/);
  await button('Confirm').click();
  await button('Review the Drafted Rule').waitFor();
});

test('one with no known cure asks for the line', async () => {
  await editor.configure('workbench.colorTheme', 'Default Light Modern');
  await (await editor.row('Landmines', 'make oven-test')).click();
  await button('Write the Rule').waitFor();
  await clickOnRow('make oven-test', 'Confirm Candidate', 3);
  await editor.page.locator('.quick-input-widget').getByText('Forge has seen no cure').waitFor();
  assert.equal(await editor.promptInput().inputValue(), '');
  await editor.screenshot('candidates-light');
  await editor.answer('What should an agent do?', 'Start `make oven` before the oven tests.');
  await editor.webview().locator('.rule').getByText('before the oven tests').waitFor();
  assert.match(JSON.stringify(project.json('proposals')), /Start `make oven` before the oven tests/);
});

test('a command that no click ran confirms nothing by itself', async () => {
  await editor.host((vscode) => void vscode.commands.executeCommand('forge.confirmLesson', { subject: 'short' }));
  await eventually(async () => assert.equal(await editor.promptInput().inputValue(), 'Keep answers short.'));
  await editor.promptInput().press('Escape');
  assert.equal(lessonNamed('short').confidence, 'candidate');
});

test('a reworded request moves to the corrections, and the last candidate is dismissed', async () => {
  await clickOnRow('Keep answers short', 'Reword Candidate', 2);
  await editor.answer('What should an agent do?', 'Answer in five sentences or fewer.');
  await (await editor.row('Patterns', 'Keep answers short')).waitFor();
  assert.equal(lessonNamed('short').rule, 'Answer in five sentences or fewer.');

  await clickOnRow('make lint', 'Dismiss', 1);
  await (await editor.row('Landmines', 'Candidates')).waitFor({ state: 'detached' });
  assert.equal(lessonNamed('lint').status, 'dismissed');
  assert.doesNotMatch(editor.log(), /\[error\]/);
});
