import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { registerPage } from '../shell/pages';
import { registerDiagnostics } from './diagnostics';

export function registerAudit(forge: Forge): void {
  const open = registerPage(forge, 'audit', async () => (await import('./page')).auditPage(forge));
  forge.command('forge.audit', () => open('audit'));

  /** Makes a finding's remedy, and hands its id to the command that takes it further. */
  function remedy(command: string, operation: 'proposeFix' | 'guardLine', next: string): void {
    forge.command(command, async (id, folderPath) => {
      if (typeof id !== 'string') return;
      const folder = forge.folderOr(folderPath);
      await vscode.commands.executeCommand(next, await forge.change(operation, id, { folder }), folder.path);
    });
  }

  // A repair may touch several files, so it is approved in the review page like any other change.
  remedy('forge.fixFinding', 'proposeFix', 'forge.openProposal');
  remedy('forge.guardLine', 'guardLine', 'forge.toggleGuard');
  registerDiagnostics(forge);
}
