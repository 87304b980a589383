import * as vscode from 'vscode';
import { describeStayingRule, plainText } from '../../core/app';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { askText } from '../shell/prompts';

/** Confirms a lesson as it reads, for a person who has just clicked on it. One without a rule asks for the line. */
export async function confirmLesson(forge: Forge, lessonId: string, folder: Folder): Promise<void> {
  const { needsLine } = await forge.read('lineToConfirm', lessonId, { folder });
  await (needsLine ? rewordLesson(forge, lessonId, folder) : save(forge, lessonId, undefined, folder));
}

/** Shows the line for the person to change or accept, and confirms the lesson in those words. */
export async function rewordLesson(forge: Forge, lessonId: string, folder: Folder): Promise<void> {
  forge.requireTrust();
  const { title, line, needsLine } = await forge.read('lineToConfirm', lessonId, { folder });
  const ask = async (value: string): Promise<void> => {
    const typed = await askText({
      title: plainText(title),
      prompt: `${needsLine ? 'Forge has seen no cure for this. ' : ''}What should an agent do? Agents will be told this line.`,
      placeHolder: 'Start the database with `make db` before running the tests.',
      value,
      valueSelection: [value.length, value.length],
      validateInput: (text) => (text.trim() ? undefined : 'Say what to do, in one line.'),
    });
    if (typed === undefined) return;
    await save(forge, lessonId, typed, folder).catch((error: unknown) => {
      // The line is offered again, so that a busy store or a full disk does not cost it.
      void forge.showError(error);
      return ask(typed);
    });
  };
  await ask(line);
}

export async function takeBackConfirmation(forge: Forge, lessonId: string, folder: Folder): Promise<void> {
  const rule = await forge.change('takeBackConfirmation', lessonId, { folder });
  if (!rule) return;
  void showMessage('info', describeStayingRule(rule), {
    'Open the Rule': () => vscode.commands.executeCommand('forge.openProposal', rule.id, folder.path),
  });
}

async function save(forge: Forge, id: string, typed: string | undefined, folder: Folder): Promise<void> {
  const { lessonId, outcome, isMasked, proposalId } = await forge.change('confirmLesson', { id, typed }, { folder });
  const report = (error: unknown): void => void forge.showError(error);
  void showMessage(isMasked ? 'warning' : 'info', outcome, {
    ...(proposalId && { Review: () => vscode.commands.executeCommand('forge.openProposal', proposalId, folder.path) }),
    ...(isMasked && { Reword: () => rewordLesson(forge, lessonId, folder) }),
    'Take Back': () => takeBackConfirmation(forge, lessonId, folder),
  }).catch(report);
}
