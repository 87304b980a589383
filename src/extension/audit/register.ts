import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { registerPage } from '../shell/pages';
import { registerDiagnostics } from './diagnostics';

export function registerAudit(forge: Forge): void {
  const open = registerPage(forge, 'audit', async () => (await import('./page')).auditPage(forge));
  forge.command('forge.audit', () => open('audit'));

  // A repair may touch several files, so it is approved in the review page like any other change.
  forge.command('forge.fixFinding', async (id, folderPath) => {
    if (typeof id !== 'string') return;
    const folder = forge.folderOr(folderPath);
    await vscode.commands.executeCommand(
      'forge.openProposal',
      await forge.change('proposeFix', id, { folder }),
      folder.path,
    );
  });
  forge.command('forge.guardLine', async (id, folderPath) => {
    if (typeof id !== 'string') return;
    const folder = forge.folderOr(folderPath);
    await vscode.commands.executeCommand(
      'forge.toggleGuard',
      await forge.change('guardLine', id, { folder }),
      folder.path,
    );
  });
  registerDiagnostics(forge);
}
