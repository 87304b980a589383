import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { LAUNCHER_STAMP, forgeHome, isOutdated } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { registerChat } from './chat';
import { changeConnection, toggleGuard } from './commands';
import { registerMcpServer, registerTools } from './tools';

const HOOKS_CHECKED = 'forge.hooksChecked';

export function registerAgents(forge: Forge): void {
  forge.command('forge.connectAgent', (label) => changeConnection(forge, true, label));
  forge.command('forge.disconnectAgent', () => changeConnection(forge, false));
  forge.command('forge.toggleGuard', (lesson, folderPath) => toggleGuard(forge, lesson, folderPath));
  registerTools(forge);
  registerMcpServer(forge);
  registerChat(forge);
  keepLauncherCurrent(forge).catch((error: unknown) => forge.logError(error));
}

/** After an update of Forge or the editor, connected agents must get the new code and the new runtime. */
async function keepLauncherCurrent(forge: Forge): Promise<void> {
  const stamp = await readFile(join(forgeHome(process.env), LAUNCHER_STAMP), 'utf8').catch(() => undefined);
  if (stamp === undefined || !forge.folders.current) return;
  if (isOutdated(stamp)) await forge.read('refreshLauncher');
  await offerNewHooks(forge);
}

/** Asks once in a workspace. An old entry makes Copilot on Windows deny every call, with no word of why. */
async function offerNewHooks(forge: Forge): Promise<void> {
  const { workspaceState } = forge.context;
  if (workspaceState.get(HOOKS_CHECKED) || !vscode.workspace.isTrusted) return;
  const outdated = await forge.read('outdatedConnections');
  await workspaceState.update(HOOKS_CHECKED, true);
  if (outdated.length === 0) return;
  const message = `PowerShell and Cursor cannot run the entry that an earlier Forge wrote for ${outdated.join(' and ')}. Connect again to update it.`;
  void showMessage('warning', message, { 'Connect Agent': () => vscode.commands.executeCommand('forge.connectAgent') });
}
