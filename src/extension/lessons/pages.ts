import * as vscode from 'vscode';
import { FromConversation, type ConversationState } from '../../../webview-ui/conversation/protocol';
import { FromLesson, type LessonState } from '../../../webview-ui/lesson/protocol';
import { eventRef } from '../../core/app';
import { handOver } from '../audit/tasks';
import type { Forge } from '../shell/forge';
import type { PageDefinition } from '../shell/page';
import { confirmLesson } from './confirm';

const COMMANDS = {
  resolve: 'forge.resolveLesson',
  dismiss: 'forge.dismissLesson',
  reopen: 'forge.reopenLesson',
  propose: 'forge.proposeRule',
  share: 'forge.shareLesson',
  guard: 'forge.toggleGuard',
  reword: 'forge.rewordRule',
  'reword-lesson': 'forge.rewordLesson',
  'take-back': 'forge.takeBackConfirmation',
};

export function lessonPage(forge: Forge): PageDefinition<LessonState, FromLesson> {
  return {
    messages: FromLesson,
    load: ({ subject, folder }) => forge.read('lessonState', subject, { folder }),
    title: ({ lesson }) => lesson.title,
    async handle({ action, itemId }, { subject, folder }) {
      const { lesson, proposal } = await forge.read('lessonState', subject, { folder });
      // Commands act on the current project, which may have been switched since the page opened.
      await forge.folders.choose(folder);
      if (action === 'copy') {
        await vscode.env.clipboard.writeText(lesson.rule);
        vscode.window.setStatusBarMessage('Copied the rule', 3000);
      } else if (action === 'copy-task' || action === 'chat-task') {
        await handOver(forge, lesson.id, action === 'copy-task' ? 'copy' : 'chat', folder);
      } else if (action === 'confirm') {
        await confirmLesson(forge, lesson.id, folder);
      } else if (itemId) {
        await (action === 'release' ? forge.change('shareAnswered', [itemId]) : forge.change('dropAnswer', itemId));
      } else if (action === 'release') {
        await forge.change('decideOnLesson', { lessonId: lesson.id, decision: 'seen' });
      } else if (action === 'fine-now') {
        await forge.change('decideOnLesson', { lessonId: lesson.id, decision: 'resolved' });
      } else if (action === 'review') {
        await vscode.commands.executeCommand('forge.openProposal', proposal?.id);
      } else if (action !== 'drop') {
        await vscode.commands.executeCommand(COMMANDS[action], lesson.id);
      }
    },
  };
}

export function conversationPage(forge: Forge): PageDefinition<ConversationState, FromConversation> {
  return {
    messages: FromConversation,
    load: ({ subject, folder }) => forge.read('conversationState', subject, { folder }),
    title: ({ title }) => title,
    async handle(message, page) {
      const [conversationId = ''] = page.subject.split('#');
      if (message.type === 'focus') return page.show(eventRef(conversationId, message.eventId));
      await forge.folders.choose(page.folder);
      if (await vscode.commands.executeCommand('forge.forget', conversationId)) page.close();
    },
  };
}
