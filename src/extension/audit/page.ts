import * as vscode from 'vscode';
import { FromAudit, type AuditState } from '../../../webview-ui/audit/protocol';
import type { Forge } from '../shell/forge';
import type { PageDefinition } from '../shell/page';
import { handOver } from './tasks';

export function auditPage(forge: Forge): PageDefinition<AuditState, FromAudit> {
  return {
    messages: FromAudit,
    load: ({ folder }) => forge.read('auditState', undefined, { folder }),
    title: () => 'Audit',
    async handle(message, page) {
      const { folder } = page;
      if (message.type === 'refresh') return page.show(page.subject);
      if (message.type === 'task') return handOver(forge, message.lessonId, message.way, folder);
      if (message.type !== 'ask') {
        const command = message.type === 'repair' ? 'forge.fixFinding' : 'forge.guardLine';
        return vscode.commands.executeCommand(command, message.id, folder.path);
      }
      // Commands act on the current project, which may have been switched since the page opened.
      await forge.folders.choose(folder);
      return vscode.commands.executeCommand('forge.deepenAudit');
    },
  };
}
