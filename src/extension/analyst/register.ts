import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { registerPage } from '../shell/pages';
import { chooseAnalyst } from './choose';
import { deepen } from './deepen';

const SCHEME = 'forge-analyst';

export function registerAnalyst(forge: Forge): void {
  const log = vscode.Uri.from({ scheme: SCHEME, path: '/Sent to the analyst.md' });
  const preview = log.with({ path: '/Dossier.md' });
  const changed = forge.own(new vscode.EventEmitter<vscode.Uri>());
  let dossier = '';
  forge.own(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      provideTextDocumentContent: ({ path }) => (path === preview.path ? dossier : forge.read('analystLog')),
    }),
  );
  const refreshIfOpen = (): void => {
    if (vscode.workspace.textDocuments.some(({ uri }) => uri.toString() === log.toString())) changed.fire(log);
  };
  forge.own(forge.onDidChange(refreshIfOpen));
  const openAnswers = registerPage(forge, 'answers', async () => (await import('./page')).answersPage(forge));
  const showDossier = async (text: string): Promise<void> => {
    dossier = text;
    changed.fire(preview);
    await vscode.window.showTextDocument(preview);
  };

  // The button in a view's title is given the row that has the focus, and is not about that row.
  forge.command('forge.deepen', (lesson) =>
    deepen(forge, { openAnswers, showDossier }, { subject: typeof lesson === 'string' ? lesson : undefined }),
  );
  forge.command('forge.deepenAudit', () => deepen(forge, { openAnswers, showDossier }, { kind: 'instructions' }));
  forge.command('forge.showAnswers', () => openAnswers(''));
  forge.command('forge.chooseAnalyst', () => chooseAnalyst(forge));
  forge.command('forge.showAnalystLog', async () => {
    // Read here first, so that a failure is reported in Forge's words and not as a document that cannot be opened.
    await forge.read('analystLog');
    refreshIfOpen();
    await vscode.window.showTextDocument(log);
  });
}
