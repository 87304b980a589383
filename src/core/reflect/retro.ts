import { count, duration, escapeBlocks, inlineText, sum } from '../base';
import type { Cost, Observation, Roadblock } from './account/account';
import type { Feedback } from './feedback';
import type { Judgement, Session } from './session';

const NO_FEEDBACK = '_(no feedback supplied this cycle)_';

/** The three sections of `retro.md`. */
export function renderRetro({ review, known, analyst }: Session, judgement: Judgement, feedback: Feedback): string {
  const part = (heading: string, items: readonly Observation[]): string[] => [
    `### ${heading}`,
    items.map(({ text }) => `- ${inlineText(text)}`).join('\n') || '_(none observed)_',
  ];
  const lines = (...texts: string[]): Observation[] => texts.filter(Boolean).map((text) => ({ text }));
  const paragraphs = [
    `# Retro — ${inlineText(review.title)}`,
    '## Self-reflection',
    ...part('Repeated actions', review.repeats),
    ...part('Roadblocks', lines(...review.roadblocks.map(describeRoadblock))),
    ...part('Intent and delivery', [
      ...lines(`Stated: ${review.intent.text}`, `Shipped: ${review.shipped.text}`),
      ...review.divergences,
      ...(review.verdict ? [review.verdict] : []),
    ]),
    ...part('Cost', lines(describeCost(review.cost).join(', '))),
    ...part('Already known', lines(...known.themes.map(({ title }) => title))),
    ...part(
      'Judgement',
      lines(
        `Outcome: ${judgement.outcome}`,
        `Deviation: ${judgement.deviationType}. ${judgement.deviation}`,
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

export function describeRoadblock({ text, count: times, kind, resolution }: Roadblock): string {
  const ending = resolution
    ? ` Cleared by: ${resolution}`
    : kind === 'failure' || kind === 'wedge'
      ? ' Nothing was seen to clear it.'
      : '';
  return `${text.replace(/\.$/, '')}${times > 1 && !text.includes(`${times} times`) ? ` (${times} times)` : ''}.${ending}`;
}

/** The facts of what an episode cost, leaving out those that its kind does not reveal. */
export function describeCost(cost: Cost): string[] {
  const { wallMs, activeMs, prompts, calls, failedCalls, subagents, tokens, models = [] } = cost;
  const { dollars = {}, dollarsBySkill = dollars, iterations = {} } = cost;
  const price = (amount: number): string => `$${amount.toFixed(2)}`;
  const shares = (amounts: Record<string, number>, show: (amount: number) => string): string =>
    Object.entries(amounts)
      .map(([name, amount]) => `${name} ${show(amount)}`)
      .join(', ');
  const [spent, iterated] = [sum(Object.values(dollars)), sum(Object.values(iterations))];
  // Where each phase ran one skill, the two lists would say the same.
  const skillsDiffer = Object.values(dollarsBySkill).join() !== Object.values(dollars).join();
  const bySkill = skillsDiffer ? `; by skill ${shares(dollarsBySkill, price)}` : '';
  return [
    wallMs > 0 &&
      (wallMs > 1.5 * activeMs && activeMs > 0
        ? `${duration(activeMs)} of work over ${duration(wallMs)}`
        : duration(wallMs)),
    prompts > 0 && count(prompts, 'prompt'),
    calls > 0 && `${count(calls, 'tool call')}${failedCalls > 0 ? ` (${failedCalls} failed)` : ''}`,
    subagents > 0 && count(subagents, 'subagent'),
    tokens &&
      `${count(tokens.input + tokens.output, 'token')}${tokens.cached > 0 ? ` and ${count(tokens.cached, 'cached token')}` : ''}`,
    spent > 0 && `${price(spent)} (${shares(dollars, price)}${bySkill})`,
    iterated > 0 && `${count(iterated, 'iteration')} (${shares(iterations, String)})`,
    models.length > 0 && models.join(' and '),
  ].filter((fact) => typeof fact === 'string');
}
