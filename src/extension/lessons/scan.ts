import { basename } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../core/app';
import { describeSize } from '../analyst/deepen';
import { isScanned, type Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';

const CHECKPOINTS_OFFER = "This repository keeps agents' conversations in git, which Forge can read too.";

export async function scanCurrentProject(forge: Forge): Promise<void> {
  const { folder } = forge;
  forge.requireTrust();
  if (!isScanned(folder) && !(await offerEarlierStore(forge))) return;
  await scanAndReport(forge, folder);
}

async function scanAndReport(forge: Forge, folder: Folder, withCheckpoints?: true): Promise<void> {
  const result = await forge.withProgress('Forge', (work) =>
    forge.change('scanProject', withCheckpoints, { ...work, folder }),
  );

  for (const { file, reason } of result.skipped) forge.log.warn(`Skipped ${file}: ${reason}`);
  const [firstSkipped, ...otherSkipped] = result.skipped;
  // Deepening can wait until all the evidence is in, and a fourth button would cut the others short.
  const dossierTokens = result.unreadCheckpoints ? undefined : result.dossierTokens;
  const summary = [
    `Forge found ${count(result.landmines, 'landmine')} in ${result.scanned}.`,
    ...(result.candidates > 0
      ? [`It lists ${count(result.candidates, 'candidate')} for you to confirm or dismiss.`]
      : []),
    ...(dossierTokens ? ['Your own agent can judge and word what it found.'] : []),
    ...result.notes,
    ...(result.unreadCheckpoints ? [CHECKPOINTS_OFFER] : []),
    ...(firstSkipped
      ? [
          `It skipped ${basename(firstSkipped.file)} (${firstSkipped.reason})${otherSkipped.length > 0 ? ` and ${otherSkipped.length} more` : ''}.`,
        ]
      : []),
  ].join(' ');
  forge.log.info(summary);
  await vscode.commands.executeCommand('forge.landmines.focus', { preserveFocus: true });
  void showMessage(firstSkipped || result.gitFailed ? 'warning' : 'info', summary, {
    ...(result.unreadCheckpoints && {
      'Read Checkpoints': () => scanAndReport(forge, folder, true).catch((error: unknown) => forge.showError(error)),
    }),
    ...(result.pending > 0 && {
      [`Review ${count(result.pending, 'Proposal')}`]: () => vscode.commands.executeCommand('forge.reviewProposals'),
    }),
    ...(dossierTokens && {
      [`Deepen (${describeSize(dossierTokens)})`]: () => vscode.commands.executeCommand('forge.deepen'),
    }),
    ...((firstSkipped || result.conversations === 0) && {
      'Show Status': () => vscode.commands.executeCommand('forge.showStatus'),
    }),
  });
}

/** False when the user cancelled. */
async function offerEarlierStore(forge: Forge): Promise<boolean> {
  const earlier = await forge.read('earlierStore');
  if (!earlier) return true;
  const keep = 'Carry On with It';
  const choice = await vscode.window.showInformationMessage(
    'This repository seems to have moved.',
    {
      modal: true,
      detail: `Forge still has the lessons, reflections and decisions from when it was at ${earlier.root}.`,
    },
    keep,
    'Start Afresh',
  );
  if (choice === keep) await forge.change('adoptStore');
  return choice !== undefined;
}
