import * as vscode from 'vscode';
import { FromInsights, type InsightsState, type Span } from '../../../webview-ui/insights/protocol';
import type { Forge } from '../shell/forge';
import type { PageDefinition } from '../shell/page';

export function insightsPage(forge: Forge): PageDefinition<InsightsState, FromInsights> {
  let opened: Span | undefined;
  const replays = new Map<string, string>();
  return {
    messages: FromInsights,
    load: async ({ folder }) => ({
      ...(await forge.read('insightsState', opened, { folder })),
      replay: replays.get(folder.path),
    }),
    title: () => 'Insights',
    async handle(message, page) {
      const { folder } = page;
      await forge.folders.choose(folder);
      switch (message.type) {
        case 'hotspot':
          return vscode.commands.executeCommand('forge.openHotspot', message.id);
        case 'reword':
          return vscode.commands.executeCommand('forge.rewordRule', message.lessonId);
        case 'guard':
          return vscode.commands.executeCommand('forge.toggleGuard', message.lessonId);
        case 'period':
          opened = message.span;
          return page.show(page.subject);
        case 'replay':
          replays.set(
            folder.path,
            await forge.withProgress('Forge', (work) => forge.read('replaySummary', undefined, { ...work, folder })),
          );
          return page.show(page.subject);
      }
    },
  };
}
