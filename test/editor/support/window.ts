import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually } from '../../support/eventually';
import { ROOT } from '../../support/scratch';

export const VIEWPORT = { width: 1440, height: 900 };
/** How long any one thing may take on a busy machine. */
export const PATIENCE_MS = 60_000;

const FORGE = 'forge-reflect.forge-reflect';
/** VS Code shows three toasts in this time, progress included. Further ones go only to the notification centre. */
const TOAST_BURST_MS = 800;

/** What a test sees and does in one window of the editor. */
export class EditorWindow {
  #host;

  constructor(page, host, close) {
    page.setDefaultTimeout(PATIENCE_MS);
    this.page = page;
    this.#host = host;
    this.close = close;
  }

  /** Waits for the window's first extension host, or a later one, and for Forge to have started there by itself. */
  async ready(starts = 1) {
    await this.#host.started(starts);
    await eventually(async () =>
      assert.ok(await this.host((vscode, id) => vscode.extensions.getExtension(id).isActive, FORGE)),
    );
    await this.page.evaluate(() => {
      globalThis.lastToast = -Infinity;
      new MutationObserver((changes) => {
        if (changes.some(({ target, addedNodes }) => addedNodes.length > 0 && target.matches('.notifications-toasts')))
          globalThis.lastToast = performance.now();
      }).observe(document.body, { childList: true, subtree: true });
    });
    return this;
  }

  async reload() {
    const starts = this.#host.starts.length;
    await this.host((vscode) => void vscode.commands.executeCommand('workbench.action.reloadWindow'));
    await this.ready(starts + 1);
  }

  /** Runs `(vscode, argument) => …` in the extension host. It sees none of the test's variables, and values travel as JSON. */
  host(run, argument = undefined) {
    return this.#host.call(run, argument);
  }

  /** Runs a command by its id, and waits for it to end. */
  async command(id, ...args) {
    await this.host(async (vscode, call) => void (await vscode.commands.executeCommand(...call)), [id, ...args]);
  }

  /** Runs a command from the palette, by its title such as "Forge: Scan Project". */
  async run(title) {
    // A command is listed a moment after it has come to apply, and an open palette does not follow.
    await eventually(async () => {
      await this.command('workbench.action.closeQuickOpen');
      await this.command('workbench.action.quickOpen', `>${title}`);
      await this.quickItem(title).waitFor({ timeout: 3000 });
    });
    // A test is quicker than a person, and the last command's toasts must not crowd out this one's.
    await this.page.waitForFunction((burst) => performance.now() - globalThis.lastToast > burst, TOAST_BURST_MS);
    // The palette draws its rows again when its slower suggestions arrive, so the click is made in one step.
    await this.quickItem(title).dispatchEvent('click');
  }

  /** Types into the input box whose title, prompt or placeholder holds `asks`, and presses Enter. */
  async answer(asks, text) {
    await this.#type(asks, text);
    await this.promptInput().press('Enter');
  }

  /** Likewise for a quick pick, which is shown before its items arrive and ignores Enter until then. */
  async pick(asks, text) {
    await this.#type(asks, text);
    await this.page.locator('.quick-input-widget .monaco-list-row.focused:visible').waitFor();
    await this.promptInput().press('Enter');
  }

  async #type(asks, text) {
    const widget = this.page.locator('.quick-input-widget:visible');
    await widget.getByText(asks).or(widget.getByPlaceholder(asks)).first().waitFor();
    await this.promptInput().fill(text);
  }

  promptInput() {
    return this.page.locator('.quick-input-widget:visible .quick-input-box input');
  }

  quickItem(text) {
    return this.page.locator('.quick-input-widget .monaco-list-row:visible', { hasText: text }).first();
  }

  /** Shows one of Forge's views, by its name such as "Landmines", and gives its pane. */
  async view(title) {
    await this.command(`forge.${title.toLowerCase()}.focus`);
    return this.page.locator('.pane', { has: this.page.locator('.pane-header .title', { hasText: title }) });
  }

  /** By what it shows, or by its whole label and its count. */
  async row(title, text) {
    const view = await this.view(title);
    return view
      .getByRole('treeitem')
      .filter({ hasText: text })
      .or(view.getByRole('treeitem', { name: text }))
      .first();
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

  /** The text of Forge's log channel, since the window was opened. */
  log() {
    return this.#host.starts.map(({ logs }) => readFileSync(join(logs, FORGE, 'Forge.log'), 'utf8')).join('');
  }

  /** Saves a picture as `.cache/screenshots/NAME.png`. */
  async screenshot(title) {
    await this.page.screenshot({ path: join(ROOT, '.cache/screenshots', `${title}.png`) });
  }
}
