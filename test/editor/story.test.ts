// A new user's first minutes with the installed package, in order. Each test carries on from the one before.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import test, { after, before } from 'node:test';
import { readSignals } from '../../src/core/observe/chronicle/signals';
import { eventually } from '../support/eventually';
import { sampleProject } from '../support/sample';
import { scratchFolder, writeFile } from '../support/scratch';
import { launchEditor } from './support/editor';
import { VIEWPORT } from './support/window';

const project = sampleProject();
const original = project.read('AGENTS.md');
let editor;
const button = (name) => editor.webview().getByRole('button', { name, exact: true });
const activeText = () => editor.host((vscode) => vscode.window.activeTextEditor?.document.getText());
const statusOf = (title) => project.json('lessons', '--all').find((lesson) => lesson.title === title).status;

before(async () => (editor = await launchEditor(project)));
after(() => editor?.close());

test('nothing is read until Scan Project is clicked, and then the sidebar fills', async () => {
  const landmines = await editor.view('Landmines');
  await landmines.getByText('Nothing leaves this machine').waitFor();
  await editor.statusItem('Scan Project').waitFor();
  assert.equal(existsSync(join(project.home, '.forge-reflect')), false);

  await landmines.locator('.welcome-view').getByRole('button', { name: 'Scan Project' }).click();
  await editor.webview().getByText('From 15 commits and 9 conversations').waitFor();
  assert.match(await (await editor.row('Landmines', '')).getAttribute('aria-label'), /pytest[^]*6 conversations/);
  await (await editor.row('Landmines', 'Cache prices in memory')).waitFor();
  await (await editor.row('Patterns', 'bakery/orders')).waitFor();
  await editor.statusItem(/\d proposals/).waitFor();
  await editor.page
    .locator('.activitybar .action-item', { has: editor.page.locator('[aria-label^="Forge"]') })
    .locator('.badge-content', { hasText: /\d/ })
    .waitFor();
  await editor.notification('Cancel').waitFor({ state: 'detached' });
  // The README's picture is a copy of this one.
  await editor.page.setViewportSize({ width: 1200, height: 740 });
  await editor.webview().getByText('Audit the instruction files').waitFor();
  await editor.page.waitForTimeout(500);
  await editor.screenshot('overview');
  await editor.page.setViewportSize(VIEWPORT);
});

test('a landmine shows its failing and working commands, and its evidence opens in the conversation', async () => {
  await (await editor.row('Landmines', 'pytest')).click();
  assert.equal(await editor.webview().locator('.failing pre').innerText(), 'pytest tests -q');
  assert.equal(await editor.webview().locator('.working pre').innerText(), 'uv run pytest tests -q');
  await editor.screenshot('story-landmine');

  await button('Open in conversation').first().press('Enter');
  assert.match(
    await editor.webview().locator('[aria-current=true]').innerText(),
    /pytest tests -q[^]*No module named 'sqlalchemy'/,
  );
});

test("a revert's evidence opens its commit, and a hotspot opens its own", async () => {
  await (await editor.row('Landmines', 'Cache prices in memory')).click();
  await editor
    .webview()
    .getByRole('button', { name: /^Open commit/ })
    .first()
    .click();
  await eventually(async () => assert.match(await activeText(), /Cache prices in memory[^]*def cached_price/));

  await (await editor.row('Patterns', 'bakery/orders')).click();
  await editor.webview().getByText('Fix double charging').first().waitFor();
});

test('a briefing warns of what matters for the task', async () => {
  await editor.run('Forge: Brief Me');
  await editor.answer('What are you about to do?', 'add a migration for gift cards');
  await editor.webview().getByText('docker compose up -d db').first().waitFor();
});

test('the drafted rule is read as a diff, edited, approved into AGENTS.md and undone', async () => {
  await (await editor.row('Landmines', 'pytest')).click();
  await button('Review the Drafted Rule').click();
  assert.match(await editor.webview().getByRole('table', { name: 'Changes to AGENTS.md' }).innerText(), /uv run/);
  await button('Edit').click();
  await editor.webview().locator('textarea').fill('Run tests with `uv run pytest`.');
  await editor.webview().locator('button[type=submit]').click();
  await editor.webview().getByRole('table', { name: 'Changes to AGENTS.md' }).getByText('Run tests with').waitFor();
  assert.equal(project.read('AGENTS.md'), original);

  await button('Approve').click();
  await button('Undo').waitFor();
  assert.ok(project.read('AGENTS.md').startsWith(original));
  assert.match(project.read('AGENTS.md'), /^- Run tests with `uv run pytest`\.$/m);
  await button('Undo').click();
  await eventually(() => assert.equal(project.read('AGENTS.md'), original));
});

test('a commit in a terminal grows the chronicle, and the nudge that follows can be snoozed', async () => {
  const signals = readSignals(project.open()).length;
  project.write('bakery/tax.py', 'RATE = 0.2\n');
  await editor.host((vscode) => vscode.window.createTerminal().sendText('git add . && git commit -m "Add tax"'));
  await eventually(() =>
    assert.deepEqual(
      readSignals(project.open())
        .slice(signals)
        .map((each) => each.files_touched),
      [['bakery/tax.py']],
    ),
  );

  await editor.statusItem('Reflect').waitFor();
  await editor.run('Forge: Snooze Nudges');
  await editor.quickItem('For a day').click();
  await editor.statusItem(/^\s*Forge\s*$/).waitFor();
});

test('a landmine is added from a selection, stays text, and is resolved, reopened and dismissed', async () => {
  const title = 'Prices are in pence <img src=x> [here](command:forge.forget)';
  await editor.openFile(join(project.root, 'bakery/pricing.py'));
  await editor.host((vscode) => void (vscode.window.activeTextEditor.selection = new vscode.Selection(1, 4, 1, 30)));
  await editor.run('Forge: Add Landmine');
  await editor.answer('What goes wrong?', title);
  await editor.answer('What should an agent do instead?', 'Divide by 100 before showing one.');
  await editor.webview().getByRole('heading', { name: title, exact: true }).waitFor();
  assert.equal(await editor.webview().locator('.evidence pre').innerText(), 'return PRICES[branch_id][p');
  assert.equal(await editor.webview().locator('img, a').count(), 0);
  assert.match(
    project.open().store.readText('cartographer/landmines.md'),
    /Prices are in pence \\<img src=x> \\\[here\\\]/,
  );

  await button('Resolve').click();
  await editor.answer('What resolved it?', 'Prices are decimals now.');
  await button('Reopen').waitFor();
  assert.equal(statusOf(title), 'resolved');
  await button('Reopen').click();
  await button('Dismiss').click();
  await eventually(() => assert.equal(statusOf(title), 'dismissed'));
});

test('Insights opens the evidence behind its marks, and comes back after a reload', async () => {
  await editor.run('Forge: Show Insights');
  await editor.webview().locator('button.column:enabled').first().click();
  await editor.webview().locator('.evidence').getByText("No module named 'sqlalchemy'").first().waitFor();
  await button('Replay History').click();
  await editor
    .webview()
    .getByText(/In 9 past conversations, hooks would have warned of [1-9]/)
    .waitFor();
  await editor.screenshot('story-insights');

  await editor.reload();
  await editor.webview().locator('button.bar', { hasText: 'pytest' }).click();
  await editor.webview().locator('.failing').waitFor();
});

test('a store is imported from the editor, and one changed by the command line shows up unasked', async () => {
  const memory = (title) => {
    const folder = scratchFolder();
    writeFile(join(folder, 'cartographer/landmines.md'), `## Active Landmines\n- **${title}** — Mind it.\n`);
    return folder;
  };
  await editor.run('Forge: Import');
  // The dialog writes its own path into the box when it has listed its first folder.
  await editor.quickItem('..').waitFor();
  await editor.promptInput().fill(`${memory('Ovens share one timer')}/`);
  await editor.page.locator('.quick-input-widget').getByText('cartographer').waitFor();
  await editor.page.locator('.quick-input-widget').getByRole('button', { name: 'Import' }).click();
  await (await editor.row('Landmines', 'Ovens share one timer')).waitFor();

  project.json('import', memory('Flour is counted in sacks'));
  await (await editor.row('Landmines', 'Flour is counted in sacks')).waitFor();
  assert.equal(project.json('lessons').filter(({ source }) => source === 'manual').length, 2);
});

test('a conversation is forgotten, and then the whole project', async () => {
  const forget = async (choice) => {
    await editor.run('Forge: Forget');
    await editor.pick('Choose the conversation to forget', choice);
    await editor.page.getByRole('dialog').getByRole('button', { name: 'Forget' }).click();
  };
  await forget('Add a gift note');
  await editor.notification('Forge has forgotten the conversation.').waitFor();
  await (await editor.row('Landmines', /pytest[^]*5 conversations/)).waitFor();
  project.open().store.writeText('lessons/ours.md', 'Mine.');
  await forget('Everything about');
  await editor.notification('It left ours.md (Forge did not write it').waitFor();
  assert.equal(project.open().store.readText('lessons/ours.md'), 'Mine.');
  await (await editor.view('Landmines')).getByText('Nothing leaves this machine').waitFor();
  assert.deepEqual(project.json('lessons', '--all'), []);
  assert.doesNotMatch(editor.log(), /\[error\]/);
});
