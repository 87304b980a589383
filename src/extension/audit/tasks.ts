import * as vscode from 'vscode';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';

const OPEN_CHAT = 'workbench.action.chat.open';

/** Copies a lesson's task, or types it into the editor's chat, where the person sends it. */
export async function handOver(forge: Forge, lessonId: string, way: 'copy' | 'chat', folder: Folder): Promise<void> {
  const prompt = await forge.change('handOverTask', lessonId, { folder });
  if (way === 'chat' && (await vscode.commands.getCommands(true)).includes(OPEN_CHAT)) {
    await vscode.commands.executeCommand(OPEN_CHAT, { query: prompt, isPartialQuery: true });
    return;
  }
  await vscode.env.clipboard.writeText(prompt);
  if (way === 'copy') vscode.window.setStatusBarMessage('Copied the task', 3000);
  else
    void showMessage(
      'info',
      "This editor has no chat that Forge can open. The task is copied: paste it into your agent's.",
    );
}
