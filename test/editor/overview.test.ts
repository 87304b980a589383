// From a fresh install to an approved repair, a connected agent and a shared lesson, by keyboard alone.
import assert from 'node:assert/strict';
import { execSync } from 'node:child_process';
import { describe, test, after, before } from 'node:test';
import { eventually } from '../support/eventually';
import { audited, guessesEnding, skipsUv } from '../unit/audit/support';
import { launchEditor } from './support/editor';

const CLAUDE = '# Shop\n\n- Check `.lint.yml` before you write code.\n';
const MAIN_KEY = 'ControlOrMeta+Enter';
let editor;

const sees = (text) => editor.webview().getByText(text).first().waitFor();
const heading = (name) => editor.webview().getByRole('heading', { name, level: 1 }).waitFor();
const press = (key) => editor.page.keyboard.press(key);

/** Waits until the keyboard is on this button, or on the bar that it leads, and the page is ready for it. */
function focusOn(label) {
  const focused = () => {
    const { activeElement } = document;
    const button = activeElement.matches('[role=group]') ? activeElement.querySelector('button') : activeElement;
    const isReady = !button.innerText.startsWith('Approve') || button.matches('[aria-keyshortcuts]');
    return document.hasFocus() && isReady && button.matches('button:enabled') ? button.innerText : '';
  };
  return eventually(async () => assert.match(await editor.webview().locator('body').evaluate(focused), label));
}

async function pressOn(label, key = 'Enter') {
  await focusOn(label);
  await press(key);
}

async function paletteTitles() {
  await editor.command('workbench.action.closeQuickOpen');
  await editor.command('workbench.action.quickOpen', '>Forge: ');
  await editor.quickItem('Forge: Scan Project').or(editor.quickItem('Forge: Add Landmine')).first().waitFor();
  const titles = new Set();
  // The list draws only the rows in sight.
  for (let page = 0; page < 6; page += 1) {
    const rows = await editor.page.locator('.quick-input-widget .monaco-list-row .label-name').allInnerTexts();
    for (const title of rows) if (title.startsWith('Forge: ')) titles.add(title.slice(7));
    await press('PageDown');
  }
  await press('Escape');
  return [...titles];
}

describe('a project with transcripts', () => {
  const project = audited({ 'CLAUDE.md': CLAUDE, '.lint.yaml': '' });
  before(async () => {
    project.talk(7, skipsUv);
    project.talk(4, guessesEnding, 40);
    editor = await launchEditor(project);
  });
  after(() => editor?.close());

  test('the palette is short, and a scan opens the overview', async () => {
    const titles = await paletteTitles();
    assert.ok(titles.includes('Scan Project') && titles.length <= 20, titles.join());
    await editor.run('Forge: Show Overview');
    await pressOn(/^Scan Project/);
    await heading('Agents repeated 2 mistakes in project, which cost 11 calls');
    await sees('No agent is being warned automatically.');
    await sees('Claude Code (11 conversations) is not connected.');
    await editor.screenshot('overview-first');
  });

  test('the repair is approved and the rule put off, with a key for each', async () => {
    await pressOn(/^Review 2 Proposals/);
    await heading('Correct .lint.yml');
    await pressOn(/^Approve/, 'n');
    await heading('sqlalchemy');
    await pressOn(/^Approve/, 'r');
    await editor.webview().locator('input:focus').waitFor();
    // In a form, the letters are letters.
    await editor.page.keyboard.type('plenty');
    assert.equal(await editor.webview().getByLabel('Reason').inputValue(), 'plenty');
    await press('Escape');
    await focusOn(/^Approve/);
    // A key that comes with the next proposal was not meant for it.
    await editor
      .webview()
      .locator('body')
      .evaluate(() => {
        const observer = new MutationObserver(() => {
          if (
            !document.querySelector('h1')?.innerText.startsWith('Correct') ||
            !document.querySelector('button.primary:enabled')
          )
            return;
          observer.disconnect();
          document.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter', ctrlKey: true }));
        });
        observer.observe(document.body, { childList: true, subtree: true, attributes: true });
      });
    await press('l');
    await heading('Correct .lint.yml');
    await focusOn(/^Approve/);
    assert.equal(project.read('CLAUDE.md'), CLAUDE);
    await pressOn(/^Approve/, MAIN_KEY);
    await focusOn(/^Done/);
    assert.equal(project.read('CLAUDE.md'), CLAUDE.replace('.yml', '.yaml'));
    await press(MAIN_KEY);
    await sees('The repair is in CLAUDE.md');
  });

  test('the agent that the project uses is connected, and the overview shows when advice arrives', async () => {
    await editor.configure('workbench.colorTheme', 'Default Light Modern');
    await pressOn(/^Deepen/, 'Tab');
    await pressOn(/^Not Now/);
    await pressOn(/^Connect Claude Code/);
    await heading('Connect Claude Code (hooks)');
    await pressOn(/^Approve/, MAIN_KEY);
    await pressOn(/^Done/, MAIN_KEY);
    await sees('Forge has not heard from it yet');

    const { command } = JSON.parse(project.read('.claude/settings.local.json')).hooks.SessionStart[0].hooks[0];
    const input = JSON.stringify({
      hook_event_name: 'SessionStart',
      session_id: 'next',
      cwd: project.root,
      source: 'startup',
    });
    assert.match(execSync(command, { input, env: project.env, encoding: 'utf8' }), /uv run/);
    await sees('Claude Code is listening to Forge.');
    await sees(/was told \d lessons? in 1 conversation/);
    await editor.screenshot('overview-connected');
  });

  test('a lesson is shared, which ends the steps', async () => {
    await editor.configure('workbench.colorTheme', 'Default High Contrast');
    await pressOn(/^Share This Lesson/);
    await sees('.forge/lessons/');
    await pressOn(/^Approve/, MAIN_KEY);
    await pressOn(/^Done/, MAIN_KEY);
    await sees('You have put off the rest');
    assert.match(project.git(['status', '--porcelain', '--untracked-files=all']), /\.forge\/lessons\/pytest.*\.md/);
    await editor.screenshot('overview-done');

    const titles = await paletteTitles();
    assert.deepEqual(
      [
        'Undo Applied Change',
        'Disconnect Agent',
        'Run Mutation Analysis',
        'Open patterns.md',
        'Turn Trajectory Capture On or Off',
      ].map((title) => titles.includes(title)),
      [true, true, false, false, false],
    );
  });

  test('the status bar calls the person back when something is new', async () => {
    await editor.command('workbench.action.closeAllEditors');
    project.talk(
      3,
      (talk) => talk.shell('make lint', 'bash: make: command not found', 127).shell('gmake lint', 'ok'),
      5,
    );
    project.json('scan');
    await editor.statusItem('1 new lesson').click();
    await sees('3 conversations came in, and 1 lesson is new.');
    await editor.webview().getByRole('region', { name: 'News' }).getByText('is not on the PATH').first().waitFor();
    await editor.statusItem('1 new lesson').waitFor({ state: 'detached' });
    await editor.screenshot('overview-news');
    assert.doesNotMatch(editor.log(), /\[error\]/);
  });
});

describe('a project without', () => {
  const project = audited({ 'CLAUDE.md': 'Build with `scripts/build.sh`.\n', 'scripts/build.sh': 'true\n' });
  before(async () => {
    project.commit('Rename the script', { 'scripts/build.sh': null, 'scripts/make.sh': 'true\n' });
    editor = await launchEditor(project);
  });
  after(() => editor?.close());

  test('the overview says so and leads with the audit', async () => {
    await editor.run('Forge: Scan Project');
    await heading('1 thing to mend');
    await sees('Forge found no transcripts');
    await editor.screenshot('overview-without');
    await pressOn(/^Review 1 Proposal/);
    await pressOn(/^Approve/, MAIN_KEY);
    await pressOn(/^Done/, MAIN_KEY);
    await sees('The audit has no findings');
    assert.equal(project.read('CLAUDE.md'), 'Build with `scripts/make.sh`.\n');
  });
});

test('a first scan at a terminal shows in a window that was open before there was a store', async (context) => {
  const project = audited({ 'CLAUDE.md': '# Shop\n' });
  project.talk(3, skipsUv);
  editor = await launchEditor(project);
  context.after(() => editor.close());
  await (await editor.view('Landmines')).getByText('Nothing leaves this machine').waitFor();
  project.json('scan');
  await (await editor.row('Landmines', 'pytest')).waitFor();
});

test('a view says that it is loading, and not that it is empty, until it knows', async (context) => {
  const project = audited({ 'CLAUDE.md': '# Shop\n' });
  project.talk(3, skipsUv);
  project.json('scan');
  editor = await launchEditor(project);
  context.after(() => editor.close());
  await editor.page.evaluate(() => {
    globalThis.welcomes = new Set();
    new MutationObserver(() => {
      for (const { innerText } of document.querySelectorAll('.pane-body.welcome .welcome-view'))
        globalThis.welcomes.add(innerText.trim());
    }).observe(document.body, { childList: true, subtree: true, attributes: true });
  });
  await (await editor.row('Landmines', 'pytest')).waitFor();
  const seen = (await editor.page.evaluate(() => [...globalThis.welcomes])).join('\n');
  assert.match(seen, /Loading…/);
  assert.doesNotMatch(seen, /No landmines so far|Scan Project|wait here for your review/);
});
