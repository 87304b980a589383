import * as vscode from 'vscode';
import { count, localDay } from '../../core/app';
import { isScanned } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { askAboutReturned } from './returned';
import { Watcher } from './watcher';

export function registerHistory(forge: Forge): void {
  forge.own(new Watcher(forge));
  askAboutReturned(forge);

  const hasScanned = (what: string): boolean => {
    if (isScanned(forge.folder)) return true;
    void showMessage('info', `${what} begins with the first scan.`, {
      'Scan Project': () => vscode.commands.executeCommand('forge.scan'),
    });
    return false;
  };

  forge.command('forge.openChronicle', async () => {
    if (!hasScanned('The chronicle')) return;
    await vscode.commands.executeCommand(
      'markdown.showPreview',
      vscode.Uri.file(await forge.read('chronicleSummaryPath')),
    );
  });
  forge.command('forge.closeSprint', async () => {
    if (!hasScanned('The first sprint')) return;
    const sprint = await forge.change('closeOpenSprint');
    if (!sprint) {
      void showMessage('info', 'No sprint is open. The next conversation or commit begins one.');
      return;
    }
    const episodes = count(sprint.episodeIds.length, 'episode');
    void showMessage('info', `Closed the sprint that began on ${localDay(sprint.startedAt)}, with ${episodes}.`, {
      'Find Improvements': () => vscode.commands.executeCommand('forge.findProposals'),
    });
  });
}
