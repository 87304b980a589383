import { escapeBlocks, inlineText } from '../../base';
import {
  describeCost,
  describeRoadblock,
  type CitedText,
  type Feedback,
  type Judgement,
  type Session,
} from '../../reflect';

const NO_FEEDBACK = '_(no feedback supplied this cycle)_';

/** The three sections of `retro.md`. */
export function renderRetro(
  { account, known, analyst, story }: Session,
  judgement: Judgement,
  feedback: Feedback,
): string {
  const part = (heading: string, items: readonly CitedText[]): string[] => [
    `### ${heading}`,
    items.map(({ text }) => `- ${inlineText(text)}`).join('\n') || '_(none observed)_',
  ];
  const lines = (...texts: string[]): CitedText[] => texts.filter(Boolean).map((text) => ({ text }));
  const paragraphs = [
    `# Retro — ${inlineText(story?.title ?? account.title)}`,
    '## Self-reflection',
    ...part('Repeated actions', account.repeats),
    ...part('Roadblocks', lines(...account.roadblocks.map(describeRoadblock))),
    ...part('Intent and delivery', [
      ...lines(
        `Stated: ${story?.planned ?? account.intent.text}`,
        `Shipped: ${account.shipped.text}`,
        story?.actual ?? '',
      ),
      ...account.divergences,
      ...(account.verdict ? [account.verdict] : []),
    ]),
    ...part('Cost', lines(describeCost(account.cost).join(', '))),
    ...part('Already known', lines(...known.themes.map(({ title }) => title))),
    ...part(
      'Judgement',
      lines(
        `Outcome: ${judgement.outcome}`,
        `Deviation: ${judgement.deviationType}. ${judgement.deviation}`,
        ...(story?.wentWrong ?? []).map((text) => `Went wrong: ${text}`),
        ...(story?.worked ?? []).map((text) => `Worked: ${text}`),
        judgement.lesson && `Lesson: ${judgement.lesson}`,
        analyst?.note ?? '',
      ),
    ),
    '## User questions',
    feedback.answers
      .map(({ question, answer }) => `${question ? `### ${inlineText(question)}\n\n` : ''}${escapeBlocks(answer)}`)
      .join('\n\n') || NO_FEEDBACK,
    '## User feedback',
    escapeBlocks(feedback.freeForm) || NO_FEEDBACK,
  ];
  return `${paragraphs.join('\n\n')}\n`;
}
