import * as vscode from 'vscode';
import { CONNECTION_STANDINGS, describeUnchangedEntry, describeUnmadeEntry } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { pickSubject } from '../shell/pick';
import { askChoice } from '../shell/prompts';

/** Drafts the change to an agent's settings and opens it for review. Nothing is written until it is approved there. */
export async function changeConnection(forge: Forge, connect: boolean, label?: unknown): Promise<void> {
  forge.requireTrust();
  const { folder } = forge;
  const choices = (await forge.read('connectionChoices')).filter(({ standing }) => connect || standing !== 'absent');
  if (choices.length === 0) {
    void showMessage('info', 'No agent is connected in this project.');
    return;
  }
  const items = choices.map(({ label, file, benefit, standing, isUsed }) => ({
    label,
    description: connect
      ? [isUsed && 'used here', file, CONNECTION_STANDINGS[standing]].filter(Boolean).join(' · ')
      : file,
    detail: connect ? benefit : undefined,
    file,
  }));
  const placeHolder = `Which agent to ${connect ? 'connect' : 'disconnect'}? You review the change before it is made.`;
  const picked = items.find((item) => item.label === label) ?? (await askChoice(items, { placeHolder }));
  if (!picked) return;
  const proposal = await forge.change('proposeConnection', { label: picked.label, connect }, { folder });
  if (proposal?.status === 'pending')
    await vscode.commands.executeCommand('forge.openProposal', proposal.id, folder.path);
  else if (proposal) void showMessage('warning', describeUnmadeEntry(picked.file, proposal));
  else void showMessage('info', describeUnchangedEntry(picked.file, connect));
}

export async function toggleGuard(forge: Forge, argument: unknown, folderPath: unknown): Promise<void> {
  const folder = (typeof folderPath === 'string' && forge.folders.at(folderPath)) || forge.folder;
  const lessonId = await pickSubject(argument, {
    rows: () => forge.read('guardRows', undefined, { folder }),
    placeHolder: 'Which landmine should make an agent ask first?',
    whenEmpty: 'No landmine can be a guard yet. It takes one that shows in a command or an edit before it is made.',
  });
  if (lessonId === undefined) return;
  const { act, hooked } = await forge.change('switchGuard', lessonId, { folder });
  if (!act) void showMessage('info', 'The guard is off. Agents are only advised again.');
  else if (hooked) void showMessage('info', `The guard is on. Agents will ask you before ${act}.`);
  else {
    void showMessage('warning', "The guard is on, but it works through an agent's hooks, and none are connected.", {
      'Connect Agent': () => vscode.commands.executeCommand('forge.connectAgent'),
    });
  }
}
