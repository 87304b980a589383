import assert from 'node:assert/strict';
import { cpSync, mkdirSync, readFileSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { name, version } from '../../../package.json';
import { findBrowserEditor } from '../../../scripts/editors.mjs';
import { eventually } from '../../support/eventually';
import { ROOT, scratchFolder, writeFile } from '../../support/scratch';
import { launchInBrowser, launchOnDesktop } from './launchers';

const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.tips.enabled': false,
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.reduceMotion': 'on',
  'window.dialogStyle': 'custom',
  'files.simpleDialog.enable': true,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'terminal.integrated.gpuAcceleration': 'off',
};

/** VS Code shows three toasts in this time, progress included. Further ones go only to the notification centre. */
const TOAST_BURST_MS = 800;

/**
 * Opens a scratch project in a real editor with the packaged extension installed. Launch one for a whole test file.
 * `target` is a folder, a `.code-workspace` file, or null for an empty window.
 */
export async function launchEditor(project, { settings = {}, trusted = true, target = project.root, env = {} } = {}) {
  const profile = scratchFolder();
  const mailbox = join(profile, 'mailbox');
  mkdirSync(mailbox);
  writeFile(join(profile, 'data/User/settings.json'), JSON.stringify({ ...SETTINGS, ...settings }));
  // A remote extension host takes machine-scoped settings from a file of its own.
  writeFile(join(profile, 'data/Machine/settings.json'), JSON.stringify(settings));
  cpSync(join(__dirname, 'driver'), join(profile, 'extensions/forge-tests.driver-1.0.0'), { recursive: true });
  const options = {
    vsix: join(ROOT, `${name}-${version}.vsix`),
    folders: ['--user-data-dir', join(profile, 'data'), '--extensions-dir', join(profile, 'extensions')],
    flags: trusted ? ['--disable-workspace-trust'] : [],
    target,
    env: { ...project.env, SHELL: '/bin/bash', HISTFILE: '/dev/null', ...env, FORGE_TEST_MAILBOX: mailbox },
  };
  const programs = findBrowserEditor();
  const { page, close } = await (programs ? launchInBrowser(programs, options) : launchOnDesktop(options));
  page.setDefaultTimeout(60_000);
  const editor = new Editor(page, profile, close);
  await editor.ready().catch(async (error) => {
    await close();
    throw error;
  });
  return editor;
}

class Editor {
  requests = 0;

  constructor(page, profile, close) {
    Object.assign(this, { page, profile, close, mailbox: join(profile, 'mailbox') });
  }

  async ready() {
    await eventually(() => readFileSync(join(this.mailbox, 'host')), 180_000);
    await eventually(async () =>
      assert.ok(await this.host((vscode) => vscode.extensions.getExtension('forge-reflect.forge-reflect').isActive)),
    );
  }

  /** Runs `(vscode, argument) => …` in the extension host. It sees none of the test's variables, and values travel as JSON. */
  async host(run, argument = undefined) {
    const request = join(this.mailbox, `${(this.requests += 1)}.${readFileSync(join(this.mailbox, 'host'))}.request`);
    renameSync(writeFile(`${request}.partial`, JSON.stringify({ source: String(run), argument })), request);
    const { value, error } = JSON.parse(await eventually(() => readFileSync(`${request}.result`, 'utf8')));
    if (error) throw new Error(error);
    return value;
  }

  /** Runs a command from the palette, by its title such as "Forge: Scan Project". */
  async run(title) {
    // A test is quicker than a person, and the last command's toasts must not crowd out this one's.
    await pause(TOAST_BURST_MS);
    await eventually(async () => {
      await this.openPalette(title);
      await this.quickItem(title).click({ timeout: 10_000 });
    });
  }

  openPalette(title) {
    return this.host((vscode, text) => vscode.commands.executeCommand('workbench.action.quickOpen', text), `>${title}`);
  }

  /** Types into the input box or quick pick whose title, prompt or placeholder holds `asks`, and presses Enter. */
  async answer(asks, text) {
    const widget = this.page.locator('.quick-input-widget:visible');
    await widget.getByText(asks).or(widget.getByPlaceholder(asks)).first().waitFor();
    await this.promptInput().fill(text);
    await this.promptInput().press('Enter');
  }

  promptInput() {
    return this.page.locator('.quick-input-widget:visible .quick-input-box input');
  }

  quickItem(text) {
    return this.page.locator('.quick-input-widget .monaco-list-row:visible', { hasText: text }).first();
  }

  /** Shows one of Forge's views, by its name such as "Landmines", and gives its pane. */
  async view(title) {
    await this.host((vscode, id) => vscode.commands.executeCommand(`forge.${id}.focus`), title.toLowerCase());
    return this.page.locator('.pane', { has: this.page.locator('.pane-header .title', { hasText: title }) });
  }

  async row(title, text) {
    return (await this.view(title)).getByRole('treeitem').filter({ hasText: text }).first();
  }

  /** The content of the page that is in front. */
  webview() {
    return this.page.frameLocator('iframe.webview:visible').frameLocator('#active-frame');
  }

  notification(text) {
    return this.page.locator('.notification-toast', { hasText: text }).first();
  }

  statusItem(text) {
    return this.page.locator('.statusbar-item[id*="forge-reflect"]', { hasText: text });
  }

  async openFile(path) {
    await this.host(async (vscode, file) => void (await vscode.window.showTextDocument(vscode.Uri.file(file))), path);
  }

  async configure(key, value) {
    await this.host((vscode, entry) => vscode.workspace.getConfiguration().update(entry.key, entry.value, true), {
      key,
      value,
    });
  }

  async reload() {
    const title = 'Developer: Reload Window';
    // Keys that are pressed while a page has the focus can be lost, so the palette is opened by its command.
    await eventually(async () => {
      await this.openPalette(title);
      await this.quickItem(title).waitFor({ timeout: 10_000 });
    });
    rmSync(join(this.mailbox, 'host'));
    await this.quickItem(title).click();
    await this.ready();
  }

  /** The text of Forge's log channel. */
  log() {
    const logs = join(this.profile, 'data/logs');
    const files = readdirSync(logs, { recursive: true }).filter((file) => String(file).endsWith('Forge.log'));
    return files.map((file) => readFileSync(join(logs, String(file)), 'utf8')).join('');
  }

  /** Saves a picture as `.cache/screenshots/NAME.png`. */
  async screenshot(title) {
    await this.page.screenshot({ path: join(ROOT, '.cache/screenshots', `${title}.png`) });
  }
}
