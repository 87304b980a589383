import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { registerReport } from '../shell/report';
import { subjectOf } from '../shell/row';
import { createTree } from '../shell/tree';
import { dismissGap, forgeSkill, recordGap } from './gap-commands';
import { registerLinting } from './linting';
import { registerScriptTests } from './script-command';
import { analyseMutations, levelUpSkill, newSkill, stageSkill } from './skill-commands';

export function registerSkills(forge: Forge): void {
  const tree = createTree(forge, 'forge.skills', () => forge.read('skillRows'));
  // Skills are also added and removed by agents and by git, which the store does not hear of.
  const watcher = forge.own(vscode.workspace.createFileSystemWatcher('**/SKILL.md'));
  const refresh = (): void => {
    const folder = tree.visible ? forge.folders.current : undefined;
    if (folder) forge.announceChange(folder);
  };
  // A checkout changes many files at once.
  let timer: NodeJS.Timeout | undefined;
  forge.own({ dispose: () => clearTimeout(timer) });
  const refreshSoon = (): void => {
    clearTimeout(timer);
    timer = setTimeout(refresh, 300);
  };
  for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete, tree.onDidChangeVisibility]) {
    forge.own(event(refreshSoon));
  }
  registerLinting(forge);
  registerScriptTests(forge);
  const openGaps = registerReport(forge, 'gaps', ({ subject, folder }) => forge.read('gapReport', subject, { folder }));
  const openCheck = registerReport(forge, 'skillCheck', ({ folder }) =>
    forge.read('skillCheckReport', undefined, { folder }),
  );

  forge.command('forge.listGaps', (argument) => openGaps(subjectOf(argument) ?? 'all'));
  forge.command('forge.checkSkills', () => openCheck('skills'));
  forge.command('forge.openSkill', async (argument) => {
    const file = subjectOf(argument);
    if (file) await vscode.window.showTextDocument(vscode.Uri.file(file));
  });
  forge.command('forge.newSkill', () => newSkill(forge));
  forge.command('forge.levelUpSkill', (argument) => levelUpSkill(forge, argument));
  forge.command('forge.stageSkill', (id, folderPath) => stageSkill(forge, id, folderPath));
  forge.command('forge.recordGap', () => recordGap(forge));
  forge.command('forge.forgeSkill', (argument) => forgeSkill(forge, argument));
  forge.command('forge.dismissGap', (argument) => dismissGap(forge, argument));
  forge.command('forge.analyseMutations', () => analyseMutations(forge));
}
