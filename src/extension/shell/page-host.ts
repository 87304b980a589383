import { randomBytes } from 'node:crypto';
import * as vscode from 'vscode';
import * as z from 'zod';
import { FromPage, Place, type ToPage } from '../../../webview-ui/shared/protocol';
import { clip, describeError, hasCode, plainText } from '../../core/app';
import type { Folder } from './folders';
import type { Forge } from './forge';
import type { Page, PageDefinition } from './page';

/** Connects one webview panel to its definition. */
export class PageHost<State, Message> {
  private page: Page | undefined;
  private watch: vscode.Disposable | undefined;
  private loads = 0;
  private closed = false;
  /** Messages are handled in order, so that a draft saved late cannot overtake the submission after it. */
  private handling: Promise<void> = Promise.resolve();

  constructor(
    private readonly forge: Forge,
    name: string,
    private readonly panel: vscode.WebviewPanel,
    private readonly definition: PageDefinition<State, Message>,
  ) {
    const { extensionUri } = forge.context;
    const assets = vscode.Uri.joinPath(extensionUri, 'dist', 'pages');
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: unknown) => this.receive(message)),
      forge.onDidChange(() => panel.visible && this.refresh()),
    );
    panel.onDidDispose(() => {
      this.closed = true;
      subscriptions.dispose();
      this.watch?.dispose();
    });
    panel.iconPath = vscode.Uri.joinPath(extensionUri, 'media', 'icon.png');
    panel.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    panel.webview.html = shellHtml(panel.webview, vscode.Uri.joinPath(assets, name));
  }

  get subjectInFront(): string | undefined {
    return !this.closed && this.panel.active ? this.page?.subject : undefined;
  }

  async reveal(folder: Folder, subject: string): Promise<void> {
    this.panel.reveal();
    await this.turnTo(folder, subject);
  }

  async restore(saved: unknown): Promise<void> {
    const place = z.object({ place: Place }).safeParse(saved).data?.place;
    const folder = this.forge.folders.at(place?.folder);
    if (place && folder) await this.turnTo(folder, place.subject);
    else this.panel.dispose();
  }

  private async turnTo(folder: Folder, subject: string): Promise<void> {
    if (folder !== this.page?.folder && !this.closed) {
      this.watch?.dispose();
      this.watch = this.definition.watch?.(folder, async () => (this.panel.visible ? this.refresh() : undefined));
    }
    this.page = { folder, subject, show: (next) => this.turnTo(folder, next), close: () => this.panel.dispose() };
    await this.refresh();
  }

  private async refresh(): Promise<void> {
    const { page } = this;
    if (!page) return;
    const load = (this.loads += 1);
    try {
      const state = await this.definition.load(page);
      if (load !== this.loads || this.closed) return;
      this.panel.title = clip(plainText(this.definition.title(state)), 40);
      this.post({ type: 'state', place: { folder: page.folder.path, subject: page.subject }, state });
    } catch (error) {
      // A subject that was forgotten or merged away is something to tell the reader, and no fault.
      if (!hasCode(error, 'not_found', 'no_folder')) this.forge.logError(error);
      if (load === this.loads) this.post({ type: 'failed', message: describeError(error) });
    }
  }

  private async receive(raw: unknown): Promise<void> {
    const message = FromPage.safeParse(raw).data;
    const { page } = this;
    if (!message || !page) return;
    if (message.type === 'ready') await this.refresh();
    else if (message.type === 'open-evidence')
      await vscode.commands.executeCommand('forge.openEvidence', message.ref, page.folder.path);
    else if (message.type === 'open-lesson')
      await vscode.commands.executeCommand('forge.openLesson', message.lessonId, page.folder.path);
    else this.handling = this.handling.then(() => this.handle(message.body, page));
  }

  private async handle(body: unknown, page: Page): Promise<void> {
    try {
      await this.definition.handle(this.definition.messages.parse(body), page);
      this.post({ type: 'handled' });
    } catch (error) {
      this.forge.logError(error);
      this.post({ type: 'handled', error: hasCode(error, 'cancelled') ? undefined : describeError(error) });
    }
  }

  private post(message: ToPage<State>): void {
    if (!this.closed) void this.panel.webview.postMessage(message);
  }
}

function shellHtml(webview: vscode.Webview, page: vscode.Uri): string {
  const nonce = randomBytes(16).toString('base64');
  const address = (extension: string): string =>
    webview.asWebviewUri(page.with({ path: `${page.path}.${extension}` })).toString();
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="stylesheet" href="${address('css')}">
<title>Forge</title>
</head>
<body><div id="page"></div><script nonce="${nonce}" src="${address('js')}"></script></body>
</html>`;
}
