import * as vscode from 'vscode';
import { BriefingMessage, BriefingRequest, type BriefingState } from '../../../webview-ui/briefing/protocol';
import type { Forge } from '../shell/forge';
import type { Page, PageDefinition } from '../shell/page';
import { openSource } from './open-source';

/** The page's subject is its request, as JSON, so that it comes back after a window reload. */
export function briefingPage(forge: Forge): PageDefinition<BriefingState, BriefingMessage> {
  const load = ({ subject, folder }: Page): Promise<BriefingState> =>
    forge.read('loadBriefing', BriefingRequest.parse(JSON.parse(subject)), { folder });
  return {
    messages: BriefingMessage,
    load,
    title: ({ task }) => (task ? `Briefing: ${task}` : 'Briefing'),
    async handle(message, page) {
      if (message.type === 'ask') return page.show(JSON.stringify(message.request));
      if (message.type === 'scan') return vscode.commands.executeCommand('forge.scan');
      if (message.type === 'review') return vscode.commands.executeCommand('forge.reviewProposals');
      const { markdown, warnings, caution } = await load(page);
      if (message.type === 'copy') return vscode.env.clipboard.writeText(markdown);
      const source = [...warnings, caution].find((warning) => warning?.id === message.id)?.source;
      return source && openSource(source, page.folder);
    },
  };
}
