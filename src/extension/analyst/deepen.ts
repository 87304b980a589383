import * as vscode from 'vscode';
import { count, type Prepared } from '../../core/app';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import type { OpenPage } from '../shell/pages';
import { readSettings } from '../shell/settings';
import { describeAnalyst, pickAnalyst } from './choose';

export interface Views {
  openAnswers: OpenPage;
  showDossier(text: string): Promise<void>;
}

/** Makes the dossier of all lessons, of one, or of the instruction files, and sends it once the person agrees. Any extension or agent can run a command, so it always asks. */
export async function deepen(
  forge: Forge,
  views: Views,
  about: { kind?: 'instructions'; subject?: string },
): Promise<void> {
  forge.requireTrust();
  const { folder } = forge;
  if (readSettings(folder.path).analyst.provider === 'off' && (await pickAnalyst({ orOff: false })) === undefined)
    return;
  const { name, tokens } = await describeAnalyst(readSettings(folder.path));
  const offer = async (again: boolean): Promise<void> => {
    const dossier = await forge.withProgress('Forge', (work) =>
      forge.read('previewDossier', { ...about, tokens, again }, { ...work, folder }),
    );
    if (dossier.asked) return confirm(forge, views, { folder, name, dossier });
    void showMessage('info', 'There is nothing new to ask a model about.', {
      ...(!again && { 'Ask Again': () => offer(true).catch((error: unknown) => forge.showError(error)) }),
    });
  };
  await offer(false);
}

/** Such as "24,000 tokens". */
function describeSize(tokens: number): string {
  return count(tokens < 1000 ? tokens : Math.round(tokens / 100) * 100, 'token');
}

interface Request {
  folder: Folder;
  name: string;
  dossier: Prepared;
}

async function confirm(forge: Forge, views: Views, request: Request): Promise<void> {
  const question = `Send about ${describeSize(request.dossier.tokens)} to ${request.name}?`;
  const detail =
    "They are excerpts of this project's conversations and instruction files, with secrets masked. Forge checks the answer, and you review what it changes.";
  const choice = await vscode.window.showInformationMessage(question, { modal: true, detail }, 'Send', 'Read It First');
  if (choice === 'Send') await send(forge, views, request);
  if (choice !== 'Read It First') return;
  await views.showDossier(request.dossier.text);
  void showMessage('info', question, {
    Send: () => send(forge, views, request).catch((error: unknown) => forge.showError(error)),
  });
}

async function send(forge: Forge, { openAnswers }: Views, { folder, dossier }: Request): Promise<void> {
  const result = await forge.withProgress('Forge', (work) => forge.change('deepen', dossier, { ...work, folder }));
  if (result.ok && dossier.asked?.kind === 'instructions') await vscode.commands.executeCommand('forge.audit');
  else if (result.ok) await openAnswers('', folder);
  else
    void showMessage('warning', result.note, {
      'Show What Was Sent': () => vscode.commands.executeCommand('forge.showAnalystLog'),
      Settings: () => vscode.commands.executeCommand('workbench.action.openSettings', 'forge.analyst'),
    });
}
