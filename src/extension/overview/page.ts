import { join } from 'node:path';
import * as vscode from 'vscode';
import { FromOverview, type OverviewState } from '../../../webview-ui/overview/protocol';
import { LAST_CALL, unique } from '../../core/app';
import { Coalesced } from '../shell/coalesced';
import { isScanned } from '../shell/folders';
import type { Forge } from '../shell/forge';
import type { PageDefinition } from '../shell/page';
import { watchFile } from '../shell/watch-file';
import { memoryOf, remember } from './memory';
import type { Scans } from './scan';

/** A working agent calls its hooks all the time, and the page need not follow each call. */
const HOOK_DELAY_MS = 5000;

/** What each button of the page runs, with the id that it sends. */
const COMMANDS: Record<Extract<FromOverview, { type: 'go' }>['to'], string> = {
  review: 'forge.openProposal',
  deepen: 'forge.deepen',
  connect: 'forge.connectAgent',
  share: 'forge.shareLesson',
  repair: 'forge.fixFinding',
  audit: 'forge.audit',
  hotspot: 'forge.openHotspot',
  landmines: 'forge.landmines.focus',
  insights: 'forge.showInsights',
  status: 'forge.showStatus',
  trust: 'workbench.trust.manage',
};

export function overviewPage(forge: Forge, scans: Scans): PageDefinition<OverviewState, FromOverview> {
  return {
    messages: FromOverview,
    async load({ folder }) {
      const { visits, skipped: kept } = memoryOf(forge, folder);
      const isScanning = scans.isRunning(folder);
      const overview = isScanned(folder) ? await forge.read('overview', visits, { folder }) : undefined;
      // What was put off is forgotten with the project.
      const skipped = overview ? kept : [];
      await remember(forge, folder, overview ? { visits: overview.visits } : { skipped });
      return { project: folder.name, isTrusted: vscode.workspace.isTrusted, isScanning, overview, skipped };
    },
    watch({ storePath }, refresh) {
      const refreshing = new Coalesced(HOOK_DELAY_MS, refresh, (error) => forge.logError(error));
      const watcher = watchFile(join(storePath, 'advice', LAST_CALL), () => refreshing.request());
      return vscode.Disposable.from(refreshing, watcher);
    },
    title: () => 'Forge',
    async handle(message, page) {
      const { folder } = page;
      // Commands act on the current project, which may have been switched since the page opened.
      await forge.folders.choose(folder);
      // Neither is waited for, since Deepen and a scan take long, and the page's other buttons would wait too.
      if (message.type === 'go') return void vscode.commands.executeCommand(COMMANDS[message.to], message.id);
      if (message.type === 'scan')
        return void scans.run(folder, message.withCheckpoints).catch((error: unknown) => forge.showError(error));
      if (message.type === 'folders')
        return vscode.commands.executeCommand('workbench.action.openWorkspaceSettings', {
          query: 'forge.transcriptFolders',
        });
      await remember(forge, folder, { skipped: unique([...memoryOf(forge, folder).skipped, message.offer]) });
      return page.show(page.subject);
    },
  };
}
