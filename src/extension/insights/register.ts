import * as vscode from 'vscode';
import { unescapeText } from '../../core/app';
import type { Forge } from '../shell/forge';
import { registerPage } from '../shell/pages';
import { pickSubject } from '../shell/pick';
import { askText } from '../shell/prompts';

export function registerInsights(forge: Forge): void {
  const open = registerPage(forge, 'insights', async () => (await import('./page')).insightsPage(forge));
  forge.command('forge.showInsights', () => open('insights'));

  forge.command('forge.rewordRule', async (argument) => {
    const cards = await forge.read('scorecards');
    const lessonId = await pickSubject(argument, {
      rows: async () =>
        cards.map((card) => ({
          id: card.lessonId,
          subject: card.lessonId,
          label: card.rule,
          description: card.summary,
        })),
      placeHolder: 'Choose the rule to reword',
      whenEmpty: 'No lesson has been approved as a rule yet.',
    });
    const card = cards.find((each) => each.lessonId === lessonId);
    if (!card) return;
    const text = await askText({
      title: 'Reword the Rule',
      prompt: 'You will review the change as a diff.',
      value: unescapeText(card.rule),
      validateInput: (typed) => (typed.trim() ? undefined : 'A rule needs some text.'),
    });
    if (text === undefined) return;
    await vscode.commands.executeCommand(
      'forge.openProposal',
      await forge.change('rewordRule', { lessonId: card.lessonId, text }),
    );
  });
}
