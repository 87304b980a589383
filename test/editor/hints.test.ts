import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { eventually } from '../support/eventually';
import { scratchProject, writeFile } from '../support/scratch';
import { submitRule } from '../unit/proposals/support';
import { claude, claudeFile } from '../unit/transcripts/support';
import { launchEditor } from './support/editor';

const PLAIN = 'def price(product):\n    return lookup_price(product)\n';
const CACHED = `${PLAIN}_prices = PriceCache(size=500)\ndef cached_price(product):\n    return _prices.get(product)\n`;

const project = scratchProject();
const lens = (text) => editor.page.locator('.codelens-decoration a', { hasText: text });
const closeEditors = () => editor.command('workbench.action.closeAllEditors');
const statusOf = (source) => project.json('lessons', '--all').find((lesson) => lesson.source === source).status;
let editor;

before(async () => {
  project.commit('Start', { 'pricing.py': PLAIN, 'seed.py': 'seed(admin)\n', 'AGENTS.md': '# Shop\n\nBe brief.' });
  editor = await launchEditor(project);
});
after(() => editor?.close());

test('a landmine that is added before the first scan gets a CodeLens, and the scan is still offered', async () => {
  await editor.openFile(join(project.root, 'seed.py'));
  await editor.command('editor.action.selectAll');
  await editor.run('Forge: Add Landmine');
  await editor.answer('What goes wrong?', 'Seeding twice duplicates the admin');
  await editor.answer('What should an agent do', 'Reset the database first');
  await editor.webview().getByText('Reset the database first').first().waitFor();
  await editor.openFile(join(project.root, 'seed.py'));
  await lens('1 landmine · Seeding twice').waitFor();
  await (await editor.row('Landmines', 'Scan Project')).waitFor();
  await editor.screenshot('hints-before-scan');
  await closeEditors();
});

test('a failure that a pipe hid is marked in its conversation', async () => {
  const c = claude('talk', project.root);
  const records = [
    c.user('Check the shop'),
    c.bash('a', 'python app.py', 'Exit code 127\nbash: python: command not found', { error: true }),
    c.bash('b', 'npm run lint 2>&1 | tail -5', 'npm error Missing script: "lint"'),
    c.bash('c', 'grep -r discount src', 'Exit code 1', { error: true }),
  ];
  claudeFile(project, project.root, 'talk.jsonl', records);
  await editor.run('Forge: Scan Project');
  await editor
    .webview()
    .getByText(/^From .* 1 conversation/)
    .waitFor();
  await editor.command('notifications.clearAll');
  await editor.command('forge.openEvidence', 'talk#b');
  await editor.webview().getByText('3 calls, 2 failed (1 shown only by its output)').waitFor();
  assert.deepEqual(await editor.webview().locator('.trouble').allTextContents(), ['exit 127', 'failed']);
  await editor.webview().getByText('the pipe hid the exit code').waitFor();
  await editor.webview().getByText('exit 1, not counted as a failure').waitFor();
  await editor.screenshot('hints-conversation');
  await closeEditors();
});

test('reverted code that is committed again is asked about, in a notification and on its page', async () => {
  const revert = (tried) =>
    project.commit(`Revert "Cache prices"\n\nThis reverts commit ${tried}.\n\nPrices went stale.`, {
      'pricing.py': PLAIN,
    });
  const bringBack = () => project.commit('Cache prices', { 'pricing.py': CACHED });
  revert(bringBack());
  await editor.openFile(join(project.root, 'pricing.py'));
  await lens('1 landmine · Cache prices').waitFor();
  const again = bringBack();
  const question = editor.notification('Back in the code: Cache prices');
  await question.waitFor();
  await lens('Back in the code').click();
  await editor.webview().getByText('This is back in the code.').waitFor();
  await editor.screenshot('hints-returned');
  await question.getByRole('button', { name: 'Keep Warning' }).click();
  await editor.webview().getByText('You kept the warning.').waitFor();
  assert.equal(statusOf('git'), 'active');

  revert(again);
  await editor.webview().getByText('You kept the warning.').waitFor({ state: 'detached' });
  bringBack();
  await editor.webview().getByRole('button', { name: 'It Is Fine Now' }).click();
  await editor.webview().getByText('You said that it is fine now.').waitFor();
  assert.equal(statusOf('git'), 'resolved');
  await closeEditors();
});

test('side by side, the last line of a file without a final newline is unchanged', async () => {
  const { id } = await submitRule(project.open(), 'Run the linter first.');
  await editor.command('forge.openProposal', id);
  await editor.webview().getByText('+4').waitFor();
  assert.equal(await editor.webview().locator('tr.removed').count(), 0);
  await editor
    .webview()
    .getByText(/side by side/i)
    .click();
  await editor.page.locator('.monaco-diff-editor .line-insert').first().waitFor();
  await editor.screenshot('hints-side-by-side');
  assert.equal(await editor.page.locator('.monaco-diff-editor .line-delete').count(), 0);
  await closeEditors();
});

test("Problems holds a theme's faults only while it has a tab, and check lists them all", async () => {
  const themes = ['one', 'two'].map((name) =>
    writeFile(project.open().store.path(`brain/themes/${name}.md`), `# ${name}\n`),
  );
  const marked = () =>
    editor.host((vscode) =>
      vscode.languages
        .getDiagnostics()
        .flatMap(([{ fsPath }, all]) => (all.length > 0 && /brain/.test(fsPath) ? fsPath : [])),
    );
  await editor.openFile(themes[0]);
  await eventually(async () => assert.deepEqual(await marked(), [themes[0]]));
  await closeEditors();
  await eventually(async () => assert.deepEqual(await marked(), []));
  const listed = JSON.parse(project.cli(['check', '--json']).stdout).map(({ file }) => file);
  assert.deepEqual(
    themes.filter((file) => listed.includes(file)),
    themes,
  );
  assert.doesNotMatch(editor.log(), /\[error\]/);
});
