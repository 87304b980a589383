import * as vscode from 'vscode';
import { WITHDRAWAL, count, describeFetched, describeWithdrawn } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { registerPage } from '../shell/pages';
import { pickSubject } from '../shell/pick';
import { watchSharedLessons } from './watch';

export function registerTeam(forge: Forge): void {
  const openFindings = registerPage(forge, 'findings', async () => (await import('./page')).findingsPage(forge));
  watchSharedLessons(forge);

  forge.command('forge.shareLesson', async (argument) => {
    const { folder } = forge;
    forge.requireTrust();
    const lessonId = await pickSubject(argument, {
      rows: () => forge.read('lessonChoices', 'shareable'),
      placeHolder: 'Choose the lesson to share',
      whenEmpty: 'There is no sure lesson that the team does not have yet.',
    });
    const [id] = lessonId ? await forge.change('proposeSharing', [lessonId], { folder }) : [];
    if (id) await vscode.commands.executeCommand('forge.openProposal', id, folder.path);
  });
  forge.command('forge.muteLesson', (argument) => vscode.commands.executeCommand('forge.dismissLesson', argument));
  forge.command('forge.shareFindings', () => {
    forge.requireTrust();
    return openFindings('');
  });
  forge.command('forge.fetchFindings', async () => {
    const { folder } = forge;
    const fetched = await forge.withProgress('Forge', (work) =>
      forge.change('fetchFindings', undefined, { ...work, folder }),
    );
    const { skipped } = fetched;
    for (const { file, reason } of skipped) forge.log.warn(`Skipped ${file}: ${reason}`);
    if (skipped.length === 0) return void showMessage('info', describeFetched(fetched));
    const trouble = `${count(skipped.length, 'ref or file', 'refs or files')} could not be read.`;
    void showMessage('warning', `${describeFetched(fetched)} ${trouble}`, { 'Show Log': () => forge.log.show() });
  });
  forge.command('forge.withdrawFindings', async () => {
    const { folder } = forge;
    forge.requireTrust();
    const question = `Withdraw your findings about ${folder.name}?`;
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail: WITHDRAWAL }, 'Withdraw'))) return;
    const result = await forge.withProgress('Forge: withdrawing findings', (work) =>
      forge.change('withdrawFindings', undefined, { ...work, folder }),
    );
    void showMessage('info', describeWithdrawn(result));
  });
}
