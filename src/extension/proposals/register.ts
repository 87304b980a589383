import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { RECOVERED, count, journalName } from '../../core/app';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { registerPage } from '../shell/pages';
import { pickSubject } from '../shell/pick';
import { askText } from '../shell/prompts';
import { subjectOf, type Row } from '../shell/row';
import { createTree } from '../shell/tree';
import { registerNativeDiff } from './native-diff';

export function registerProposals(forge: Forge): void {
  const openDiff = registerNativeDiff(forge);
  const openPage = registerPage(forge, 'review', async () =>
    (await import('./review-page')).reviewPage(forge, openDiff),
  );
  const rows = async (): Promise<Row[]> => (hasProposals(forge.folders.current) ? forge.read('proposalRows') : []);
  const view = createTree(forge, 'forge.proposals', rows);

  async function open(id: string | undefined, folder: Folder): Promise<void> {
    if (id === undefined) return;
    await openPage(id, folder);
    await forge.read('keepProposalInBatch', id, { folder });
  }

  forge.command('forge.reviewProposals', () => openPage(''));
  forge.command('forge.openProposal', async (subject, folderPath) => {
    const choices = { rows, placeHolder: 'Which proposal?', whenEmpty: 'There are no proposals yet.' };
    await open(await pickSubject(subject, choices), forge.folderOr(folderPath));
  });
  // Undoing changes a file too, so it is approved in the page like anything else.
  forge.command('forge.undoProposal', async (subject) => {
    const applied = async (): Promise<Row[]> => (await rows()).filter(({ id }) => id === 'Applied');
    const choices = {
      rows: applied,
      placeHolder: 'Which change do you want to undo?',
      whenEmpty: 'Nothing has been applied.',
    };
    await open(await pickSubject(subject, choices), forge.folder);
  });
  forge.command('forge.proposeRule', async (subject, folderPath) => {
    const folder = forge.folderOr(folderPath);
    forge.requireTrust();
    const lessonId = isLessonArgument(subject) ? subjectOf(subject) : undefined;
    const request = lessonId === undefined ? await askForRule() : { lessonId };
    if (request) await open(await forge.change('proposeRule', request, { folder }), folder);
  });
  forge.command('forge.findProposals', async () => {
    const { folder } = forge;
    const { pending, fresh } = await forge.withProgress('Forge is looking for improvements', (work) =>
      forge.change('findImprovements', undefined, { ...work, folder }),
    );
    if (pending > 0) await openPage('', folder);
    if (fresh === 0) void showMessage('info', 'Forge found nothing new to propose.');
  });

  let updates = 0;
  async function updateBadge(): Promise<void> {
    const update = (updates += 1);
    const value = hasProposals(forge.folders.current) ? (await forge.read('pendingProposalIds')).length : 0;
    if (update === updates) view.badge = { value, tooltip: `${count(value, 'proposal')} to review` };
  }
  const refresh = (): void => void updateBadge().catch((error) => forge.logError(error));
  const recoverAll = (): void => void recover(forge).catch((error) => forge.showError(error));
  forge.own(forge.onDidChange(refresh));
  forge.own(forge.folders.onDidChange(recoverAll));
  setImmediate(refresh);
  setImmediate(recoverAll);
}

function hasProposals(folder: Folder | undefined): boolean {
  return folder !== undefined && existsSync(join(folder.storePath, 'proposals'));
}

/** A menu in this view's title passes the proposal that happens to be selected, which is no lesson. */
function isLessonArgument(argument: unknown): boolean {
  return !(argument instanceof Object && 'command' in argument && argument.command === 'forge.openProposal');
}

async function askForRule(): Promise<{ rule: string; why: string } | undefined> {
  const rule = await askText({
    title: 'New Rule',
    prompt: 'One line that tells agents what to do. You review it before it is written.',
    placeHolder: 'Run `make generate` after changing a .proto file.',
    validateInput: (text) => (text.trim() ? undefined : 'A rule needs some text.'),
  });
  if (!rule) return undefined;
  const why = await askText({
    title: 'New Rule',
    prompt: 'What happened that calls for it? This is kept with the proposal, and may be left empty.',
  });
  return why === undefined ? undefined : { rule, why };
}

async function recover(forge: Forge): Promise<void> {
  for (const folder of vscode.workspace.isTrusted ? forge.folders.all : []) {
    if (!existsSync(join(folder.storePath, journalName(folder.root)))) continue;
    const outcome = await forge.change('recoverInterruptedChange', undefined, { folder });
    if (outcome) void showMessage('warning', RECOVERED[outcome]);
  }
}
