import * as vscode from 'vscode';
import { FromFindings, type FindingsState } from '../../../webview-ui/findings/protocol';
import { describeShared, type Consent } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import type { PageDefinition } from '../shell/page';

export function findingsPage(forge: Forge): PageDefinition<FindingsState, FromFindings> {
  return {
    messages: FromFindings,
    load: ({ folder }) => forge.read('findingsState', undefined, { folder }),
    title: () => 'Share Findings',
    async handle(message, page) {
      const { folder } = page;
      if (message.type === 'share') {
        const consent = { shownHash: message.shownHash } as Consent;
        const shared = await forge.withProgress('Forge: sharing findings', (work) =>
          forge.change('shareFindings', consent, { ...work, folder }),
        );
        await page.show(page.subject);
        void showMessage('info', describeShared(shared));
      } else {
        await forge.folders.choose(folder);
        await vscode.commands.executeCommand(`forge.${message.type}Findings`);
      }
    },
  };
}
