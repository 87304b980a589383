import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { askChoice } from '../shell/prompts';
import { registerReport } from '../shell/report';
import { checkStore } from './check';
import { forget } from './forget';
import { importStore } from './import';
import { registerPalette } from './palette';
import { registerStatusBar } from './status-bar';
import { watchStores } from './store-watch';

export function registerUpkeep(forge: Forge): void {
  registerStatusBar(forge);
  registerPalette(forge);
  watchStores(forge);
  const openStatus = registerReport(forge, 'status', ({ folder }) => forge.read('statusReport', undefined, { folder }));

  forge.command('forge.showStatus', () => openStatus('status'));
  forge.command('forge.check', () => checkStore(forge));
  forge.command('forge.forget', (argument) => forget(forge, argument));
  forge.command('forge.import', () => importStore(forge));
  forge.command('forge.showLog', () => forge.log.show());
  forge.command('forge.openWalkthrough', () =>
    vscode.commands.executeCommand('workbench.action.openWalkthrough', `${forge.context.extension.id}#start`),
  );
  forge.command('forge.switchProject', async () => {
    const items = forge.folders.all.map((folder) => ({ label: folder.name, description: folder.root, folder }));
    const chosen = await askChoice(items, {
      placeHolder: "Choose the project that Forge's views show",
    });
    if (chosen) await forge.folders.choose(chosen.folder);
  });
}
