import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { LAUNCHER_STAMP, forgeHome, isOutdated } from '../../core/app';
import type { Forge } from '../shell/forge';
import { registerChat } from './chat';
import { changeConnection, toggleGuard } from './commands';
import { registerMcpServer, registerTools } from './tools';

export function registerAgents(forge: Forge): void {
  forge.command('forge.connectAgent', () => changeConnection(forge, true));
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
  if (stamp !== undefined && isOutdated(stamp) && forge.folders.current) await forge.read('refreshLauncher');
}
