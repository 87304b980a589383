import * as z from 'zod';
import type { Analyst } from '../analyst';
import { clip, oneLine } from '../base';
import { isRisky } from '../calls';
import type { ConversationEvent } from '../observe';
import { maskSecrets } from '../store';
import { describeRoadblock } from './account/describe';
import type { Session } from './session';
import { DEVIATION_MEANINGS, DEVIATION_TYPES, OUTCOMES } from './vocabulary';

const Line = (most: number): z.ZodString => z.string().max(most);
const Quote = z.string().min(8).max(300);

const Refinement = z.object({
  outcome: z.enum(OUTCOMES),
  deviationType: z.enum(DEVIATION_TYPES),
  deviation: Line(300),
  lesson: Line(400),
  quote: Quote,
  questions: z
    .array(z.object({ id: z.enum(['size', 'intent', 'roadblock']), question: Line(300).min(15), quote: Quote }))
    .max(3),
  diagnostics: z
    .array(
      z.object({
        number: z.number().int(),
        title: Line(160).min(8),
        deadEnds: z.array(Line(240).min(8)).min(1).max(4),
        path: Line(400),
        quote: Quote,
      }),
    )
    .max(3),
});
type Refinement = z.infer<typeof Refinement>;

const INSTRUCTIONS = `The evidence is one finished piece of work, with a first reading that simple rules made. Improve that reading.
- outcome: judge by what shipped and by the last check, not by what the agent claimed.
- deviationType: the one that cost most. ${DEVIATION_TYPES.map((type) => `${type} (${DEVIATION_MEANINGS[type].toLowerCase()})`).join('; ')}.
- deviation: one sentence that says what happened.
- lesson: one imperative sentence that would have saved this trouble, naming the command, file or rule. Leave it empty when the work holds no lesson. Never advise skipping a check or destroying anything.
- quote: the words in the evidence that best support your judgement.
- questions: for a listed question that you can make sharper, its id, a wording that the same choices still answer and that cites a fact of this work, and the quote of that fact. Leave the others out.
- diagnostics: for a numbered dead end, its number, a title that names the cause, each approach as "what was tried — ruled out because why", the steps that found the cause, and a supporting quote. Leave out any that the evidence does not explain.`;

/** Has the analyst improve the judgement, the questions and the dead ends. When it cannot, the session only gains a note that says why. */
export async function refineSession(
  session: Session,
  events: readonly ConversationEvent[],
  analyst: Analyst,
): Promise<Session> {
  const answer = await analyst.ask({
    purpose: 'retrospective',
    instructions: INSTRUCTIONS,
    evidence: evidenceOf(session, events),
    schema: Refinement,
    quotations: ({ quote, questions, diagnostics }) => [
      quote,
      ...[...questions, ...diagnostics].map((each) => each.quote),
    ],
  });
  return answer.ok
    ? withRefinement(session, answer.value)
    : { ...session, analyst: { refined: false, note: answer.note } };
}

function withRefinement(session: Session, answer: Refinement): Session {
  const clean = (text: string): string => oneLine(maskSecrets(text));
  return {
    ...session,
    suggested: {
      outcome: answer.outcome,
      deviationType: answer.deviationType,
      deviation: clean(answer.deviation) || session.suggested.deviation,
      lesson: isRisky(answer.lesson) ? session.suggested.lesson : clean(answer.lesson),
    },
    questions: session.questions.map((question) => {
      const sharper = answer.questions.find(({ id }) => id === question.id)?.question;
      return sharper ? { ...question, question: clean(sharper) } : question;
    }),
    account: {
      ...session.account,
      diagnostics: session.account.diagnostics.map((diagnostic, index) => {
        const better = answer.diagnostics.find(({ number }) => number === index + 1);
        if (!better) return diagnostic;
        const { title, deadEnds, path } = better;
        return { ...diagnostic, title: clean(title), deadEnds: deadEnds.map(clean), path: clean(path) };
      }),
    },
    analyst: { refined: true, note: `Refined by the analyst, which cites: “${clean(answer.quote)}”` },
  };
}

function evidenceOf({ account, questions, suggested }: Session, events: readonly ConversationEvent[]): string {
  const dialogue = events.flatMap((event) => {
    if (event.subagent) return [];
    if (event.type === 'prompt' || event.type === 'reply')
      return `${event.type === 'prompt' ? 'User' : 'Agent'}: ${clip(oneLine(event.text), 400)}`;
    if (event.type !== 'call' || (event.status === 'ok' && !['shell', 'edit', 'write'].includes(event.action)))
      return [];
    return `Call (${event.action}, ${event.status}): ${clip(oneLine(event.input), 160)}${event.status === 'ok' ? '' : ` => ${clip(oneLine(event.output), 240)}`}`;
  });
  return [
    `Stated: ${account.intent.text}`,
    `Shipped: ${account.shipped.text}`,
    ...[...account.divergences, ...(account.verdict ? [account.verdict] : []), ...account.repeats].map(
      ({ text }) => `Seen: ${text}`,
    ),
    ...account.roadblocks.map((each) => `Roadblock: ${describeRoadblock(each)}`),
    ...account.diagnostics.map(
      ({ title, deadEnds, fix }, index) =>
        `Dead end ${index + 1}: ${title}. Tried: ${deadEnds.join('; ')}. Worked: ${fix}`,
    ),
    ...questions
      .filter(({ options }) => options.length > 0)
      .map(
        ({ id, question, options }) =>
          `Question ${id}: ${question} Choices: ${options.map(({ label }) => label).join(' / ')}`,
      ),
    `First reading: ${suggested.outcome}, ${suggested.deviationType}. ${suggested.lesson}`,
    ...dialogue,
  ].join('\n');
}
