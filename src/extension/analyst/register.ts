import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { chooseAnalyst } from './choose';

const LOG_SCHEME = 'forge-analyst';

export function registerAnalyst(forge: Forge): void {
  const logChanged = forge.own(new vscode.EventEmitter<vscode.Uri>());
  forge.own(
    vscode.workspace.registerTextDocumentContentProvider(LOG_SCHEME, {
      onDidChange: logChanged.event,
      provideTextDocumentContent: () => forge.read('analystLog'),
    }),
  );
  const log = vscode.Uri.from({ scheme: LOG_SCHEME, path: '/Sent to the analyst.md' });
  const refreshIfOpen = (): void => {
    if (vscode.workspace.textDocuments.some(({ uri }) => uri.scheme === LOG_SCHEME)) logChanged.fire(log);
  };
  forge.own(forge.onDidChange(refreshIfOpen));

  forge.command('forge.chooseAnalyst', () => chooseAnalyst(forge));
  forge.command('forge.showAnalystLog', async () => {
    // Read here first, so that a failure is reported in Forge's words and not as a document that cannot be opened.
    await forge.read('analystLog');
    refreshIfOpen();
    await vscode.window.showTextDocument(log);
  });
}
