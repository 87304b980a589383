import * as vscode from 'vscode';
import { FromAnswers, type AnswersState } from '../../../webview-ui/answers/protocol';
import type { Forge } from '../shell/forge';
import type { PageDefinition } from '../shell/page';

export function answersPage(forge: Forge): PageDefinition<AnswersState, FromAnswers> {
  return {
    messages: FromAnswers,
    load: ({ folder }) => forge.read('answersState', undefined, { folder }),
    title: () => 'Answers',
    async handle(message, { folder }) {
      if (message.type === 'drop') return forge.change('dropAnswer', message.id, { folder });
      if (message.type === 'share') return forge.change('shareAnswered', message.ids, { folder });
      // Commands act on the current project, which may have been switched since the page opened.
      await forge.folders.choose(folder);
      return vscode.commands.executeCommand(`forge.${message.command}`);
    },
  };
}
