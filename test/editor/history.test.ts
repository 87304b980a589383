import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, before, test } from 'node:test';
import { readSignals } from '../../src/core/observe/chronicle/signals';
import { readSprints } from '../../src/core/observe/episodes/store';
import { eventually } from '../support/eventually';
import { scratchProject } from '../support/scratch';
import { launchEditor } from './support/editor';

const PLAIN = 'def price(product):\n    return lookup_price(product)\n';
const CACHE =
  '\n_prices = PriceCache(size=500)\n\ndef cached_price(product):\n    return _prices.get(product, lookup_price)\n';
const REASON = 'One shop was charged the prices of another, see [this](command:workbench.action.quit).';

const project = scratchProject({ git: false });
const file = join(project.root, 'pricing.py');
const signals = () => readSignals(project.open());
let editor;

const warnings = () =>
  editor.host(
    (vscode, path) =>
      vscode.languages.getDiagnostics(vscode.Uri.file(path)).map(({ message, range }) => [range.start.line, message]),
    file,
  );

async function inTerminal(command) {
  await editor.host(
    (vscode, text) => (vscode.window.terminals[0] ?? vscode.window.createTerminal()).sendText(text),
    command,
  );
}

before(async () => {
  project.write('pricing.py', PLAIN);
  project.json('scan');
  editor = await launchEditor(project);
});
after(() => editor?.close());

test('a repository made after the first scan is noticed, and a commit in a terminal grows the chronicle', async () => {
  await inTerminal('git init && git add . && git commit -m "Look prices up"');
  await eventually(() =>
    assert.deepEqual(
      signals().map(({ files_touched }) => files_touched),
      [['pricing.py']],
    ),
  );

  await inTerminal('echo "RATE = 2" > tax.py && git add . && git commit -m "Add tax"');
  await eventually(() =>
    assert.deepEqual(
      signals().map(({ metrics }) => metrics.commits),
      [2],
    ),
  );
});

test('a file with a reverted change gets a CodeLens and a hover that keep commit text as text', async () => {
  const tried = project.commit('Cache prices in memory', { 'pricing.py': PLAIN + CACHE });
  project.commit(`Revert "Cache prices in memory"\n\nThis reverts commit ${tried}.\n\n${REASON}`, {
    'pricing.py': PLAIN,
  });
  await editor.openFile(file);
  const lens = editor.page.locator('.codelens-decoration a', { hasText: 'Cache prices in memory (reverted)' });
  await lens.waitFor();

  await editor.command('editor.action.showHover');
  const hover = editor.page.locator('.monaco-hover:visible', { hasText: REASON });
  await hover.waitFor();
  assert.deepEqual(await hover.locator('a').allTextContents(), ['Show evidence']);
  await editor.screenshot('history-hover');
  await editor.page.keyboard.press('Escape');

  await lens.click();
  await editor.webview().getByText('One shop was charged').first().waitFor();
  await editor.command('workbench.action.closeAllEditors');
});

test('reverted code that an agent writes to a closed file is warned of, until the file is restored', async () => {
  project.write('pricing.py', PLAIN + CACHE);
  await eventually(async () => {
    const [[line, message]] = await warnings();
    assert.equal(line, 3);
    assert.match(message, /^This brings back "Cache prices in memory", which was reverted on .* Reason: One shop/);
  });
  project.write('pricing.py', PLAIN);
  await eventually(async () => assert.deepEqual(await warnings(), []));
});

test('reverted code is warned of as it is typed, and the warning links to the landmine', async () => {
  await editor.openFile(file);
  await editor.host(async (vscode, text) => {
    await vscode.window.activeTextEditor.edit((edit) => edit.insert(new vscode.Position(2, 0), text));
    vscode.window.activeTextEditor.selection = new vscode.Selection(3, 4, 3, 4);
  }, CACHE);
  await eventually(async () => assert.equal((await warnings()).length, 1));
  await editor.page.locator('.squiggly-warning').first().waitFor();
  await editor.command('editor.action.showHover');
  const link = editor.page.locator('.monaco-hover:visible a', { hasText: 'show evidence' });
  await link.waitFor();
  await editor.screenshot('history-diagnostic');
  await link.click();
  await editor.webview().getByText('One shop was charged').first().waitFor();
});

test('restoring a file that was saved here is chronicled as discarded work', async () => {
  await editor.host((vscode) => vscode.workspace.saveAll());
  await eventually(() =>
    assert.match(readFileSync(project.open().store.path('history/uncommitted.json'), 'utf8'), /pricing\.py/),
  );
  await inTerminal('git restore pricing.py');
  await eventually(() =>
    assert.deepEqual(
      signals().map(({ metrics }) => metrics.discarded_changes),
      [1],
    ),
  );
  assert.equal(existsSync(join(project.root, '.git/index.lock')), false);
});

test('the sprint can be closed, and the chronicle opened', async () => {
  await editor.command('forge.closeSprint');
  await editor.notification('with 1 episode').waitFor();
  assert.deepEqual(
    readSprints(project.open()).map(({ closedBy }) => closedBy),
    ['command'],
  );

  await editor.command('workbench.action.closeAllEditors');
  await editor.view('Reflections');
  await editor.run('Forge: Open Chronicle');
  await editor.webview().getByText('work discarded').waitFor();
  await editor.screenshot('history-chronicle');
  assert.doesNotMatch(editor.log(), /\[error\]/);
});
