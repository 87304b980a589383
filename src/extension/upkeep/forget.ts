import { basename } from 'node:path';
import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { pickSubject } from '../shell/pick';

/** No conversation's id holds a space. */
const WHOLE_PROJECT = 'whole project';

/** Asks what to forget, confirms it, and gives whether it was done. */
export async function forget(forge: Forge, argument: unknown): Promise<boolean> {
  const { folder } = forge;
  forge.requireTrust();
  const conversations = await forge.read('conversationChoices');
  const everything = { id: WHOLE_PROJECT, subject: WHOLE_PROJECT, label: `Everything about ${folder.name}` };
  const subject = await pickSubject(argument, {
    rows: async () => [...conversations, everything],
    placeHolder: 'Choose the conversation to forget, or everything',
    whenEmpty: 'There is nothing to forget.',
  });
  if (subject === undefined) return false;

  const whole = subject === WHOLE_PROJECT;
  const title = conversations.find((row) => row.subject === subject)?.label ?? subject;
  const detail = whole
    ? "Its lessons, reflections and proposals are deleted, and applied changes can no longer be undone. The project's files, and what people wrote in the store by hand, stay as they are. A later scan reads the git history and new conversations, but not the forgotten ones."
    : "Its digest, excerpts and reflection are deleted, and no scan reads it again. The agent's own transcript stays where it is.";
  const question = whole ? `Forget everything about ${folder.name}?` : `Forget the conversation "${title}"?`;
  if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Forget'))) return false;

  const { left } = await forge.withProgress('Forge: forgetting', (work) =>
    whole
      ? forge.change('forgetEverything', undefined, { ...work, folder })
      : forge.change('forgetConversation', subject, { ...work, folder }),
  );
  for (const { file, reason } of left) forge.log.info(`Forget left ${file}: ${reason}.`);
  const done = whole ? `Forge has forgotten ${folder.name}.` : 'Forge has forgotten the conversation.';
  const [first, ...others] = left;
  if (first) {
    const more = others.length > 0 ? ` and ${others.length} more` : '';
    const summary = `${done} It left ${basename(first.file)} (${first.reason})${more}.`;
    void showMessage('info', summary, { 'Show What Was Left': () => forge.log.show() });
  } else void showMessage('info', done);
  return true;
}
