import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';

export async function importStore(forge: Forge): Promise<void> {
  const { folder } = forge;
  forge.requireTrust();
  const chosen = await vscode.window.showOpenDialog({
    title: 'Import a Forge store, a memory folder, .forge, meta and world, brain and _logs, or skills',
    openLabel: 'Import',
    canSelectFolders: true,
    canSelectFiles: false,
    defaultUri: vscode.Uri.file(folder.path),
  });
  const source = chosen?.[0]?.fsPath;
  if (!source) return;
  const { summary, skipped } = await forge.withProgress('Forge', (work) =>
    forge.change('importStore', source, { ...work, folder }),
  );
  forge.log.info(`Import from ${source}: ${summary}`);
  for (const { file, reason } of skipped) forge.log.warn(`Skipped ${file}: ${reason}`);
  void showMessage('info', summary, skipped.length > 0 ? { 'Show What Was Skipped': () => forge.log.show() } : {});
}
