import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { eventually } from '../support/eventually';
import { audited, guessesEnding, manifest } from '../unit/audit/support';
import { launchEditor } from './support/editor';

const CLAUDE =
  '# Shop\n\n- Check `.lint.yml` before you write code.\n- Never run `npm install`.\n- Build the manual with `npm run docs`.\n- Use tabs for indentation.\n';
const GEMINI = 'Lint rules are in `.lint.yml`.\n\nUse spaces for indentation.\n';
const project = audited({
  'CLAUDE.md': CLAUDE,
  'GEMINI.md': GEMINI,
  '.lint.yaml': '',
  'package-lock.json': '{"typescript": 5}',
  'package.json': manifest({}),
});
const file = join(project.root, 'CLAUDE.md');
let editor;

const page = () => editor.webview();
const button = (name) => page().getByRole('button', { name, exact: true });
const marks = () =>
  editor.host(
    (vscode, path) =>
      vscode.languages
        .getDiagnostics(vscode.Uri.file(path))
        .map(({ code, range }) => `${code} ${range.start.line + 1}`),
    file,
  );

before(async () => {
  project.talk(4, (talk) => guessesEnding(talk).shell('npm install', 'added 3 packages'));
  project.talk(
    3,
    (talk) =>
      talk.shell('npm run typecheck', 'npm error Missing script: "typecheck"', 1).shell('npx tsc --noEmit', 'ok'),
    40,
  );
  project.json('scan');
  editor = await launchEditor(project, { settings: { 'forge.watch': false } });
});
after(() => editor?.close());

test('findings are marked in the open file, and follow their lines through an unsaved edit', async () => {
  await editor.openFile(file);
  await eventually(async () => assert.deepEqual(await marks(), ['misleads 3', 'ignored 4', 'stale 5']));
  await editor.host((vscode) =>
    vscode.window.activeTextEditor.edit((edit) => edit.replace(new vscode.Range(3, 0, 4, 0), '\n\n')),
  );
  await eventually(async () => assert.deepEqual(await marks(), ['misleads 3', 'stale 6']));
  await editor.command('workbench.action.files.revert');
  await eventually(async () => assert.equal((await marks()).length, 3));
});

test('a misleading line leads to its repair in every copy, which is approved and undone', async () => {
  await editor.page.locator('.view-line', { hasText: /before\syou\swrite/ }).click();
  // The editor drops a request for fixes when it starts one of its own, whose end the light bulb shows.
  await editor.page.locator('.lightBulbWidget:visible, .codicon-gutter-lightbulb').first().waitFor();
  await editor.page.keyboard.press('ControlOrMeta+.');
  await editor.page.locator('.action-widget', { hasText: "Review Forge's repair" }).waitFor();
  await editor.screenshot('audit-quick-fix');
  await editor.page.keyboard.press('Enter');

  await page().getByRole('heading', { name: 'Correct .lint.yml in 2 files', level: 1 }).waitFor();
  await editor.screenshot('audit-repair');
  assert.equal(project.read('CLAUDE.md'), CLAUDE);
  await button('Approve').click();
  await page()
    .getByText(/^Applied on/)
    .first()
    .waitFor();
  assert.deepEqual(
    ['CLAUDE.md', 'GEMINI.md'].map(project.read),
    [CLAUDE, GEMINI].map((text) => text.replace('.yml', '.yaml')),
  );
  await button('Undo').click();
  await button('Approve').waitFor();
  assert.deepEqual(['CLAUDE.md', 'GEMINI.md'].map(project.read), [CLAUDE, GEMINI]);
});

test('the page makes a guard of an ignored line, and hands over a task', async () => {
  await editor.run('Forge: Audit Instructions');
  await page().getByRole('heading', { name: 'Contradictions' }).waitFor();
  await editor.screenshot('audit-page');
  await button('Make It a Guard').click();
  await button('Turn Guard Off').waitFor();
  await editor.command('notifications.clearAll');

  await button('Copy Task').click();
  await page()
    .getByText(/Handed over on .* 3 of 3 conversations before the task/)
    .waitFor();
  await editor.screenshot('audit-task');
  await eventually(async () =>
    assert.match(await editor.host((vscode) => vscode.env.clipboard.readText()), /^Add a `typecheck` script/),
  );
});
