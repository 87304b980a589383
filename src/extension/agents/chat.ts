import * as vscode from 'vscode';
import { describeError } from '../../core/app';
import type { Forge } from '../shell/forge';

/** `@forge` answers from the store, and asks no model. Without a command it gives a briefing. */
export function registerChat(forge: Forge): void {
  if (typeof vscode.chat?.createChatParticipant !== 'function') return;
  const participant = vscode.chat.createChatParticipant('forge.chat', async (request, _context, response) => {
    try {
      await answer(forge, request, response);
      return {};
    } catch (error) {
      forge.logError(error);
      return { errorDetails: { message: describeError(error) } };
    }
  });
  forge.own(participant).iconPath = vscode.Uri.joinPath(forge.context.extensionUri, 'media', 'icon.png');
}

async function answer(forge: Forge, request: vscode.ChatRequest, response: vscode.ChatResponseStream): Promise<void> {
  const { prompt, command, references } = request;
  if (command === 'search') {
    const input = { query: prompt };
    const hint = 'Give some words, a command or an error message to search for.';
    response.markdown(prompt.trim() ? await forge.read('runAgentTool', { name: 'forge_search_lessons', input }) : hint);
    response.button({ title: 'Search Lessons', command: 'forge.searchLessons', arguments: [prompt] });
    return;
  }
  const files = references.flatMap(({ value }) => {
    const uri = value instanceof vscode.Location ? value.uri : value;
    return (uri instanceof vscode.Uri && forge.folders.holding(uri)?.path) || [];
  });
  response.markdown(await forge.read('runAgentTool', { name: 'forge_brief', input: { task: prompt, files } }));
  response.button({ title: 'Open Briefing', command: 'forge.briefMe', arguments: [prompt] });
}
