// What a model is asked about one episode, and what its answer changes in the reflection.
import * as z from 'zod';
import {
  groundsIn,
  keepEnds,
  refuseUnknown,
  requireGrounded,
  requireDescriptive,
  requireQuotation,
  screened,
  type Checking,
  type Finding,
  type Form,
} from '../analyst';
import { clip, oneLine, visibleText } from '../base';
import type { ConversationEvent } from '../observe';
import { describeRoadblock } from './account/describe';
import type { Session } from './session';
import { DEVIATION_MEANINGS, DEVIATION_TYPES, OUTCOMES } from './vocabulary';

const Line = (least: number, most: number): z.ZodString => z.string().min(least).max(most).overwrite(visibleText);
const quote = z.string();

const Judged = z.object({
  outcome: z.enum(OUTCOMES),
  deviationType: z.enum(DEVIATION_TYPES),
  deviation: Line(0, 300),
  lesson: Line(0, 400),
  quote,
});
const Sharper = z.object({ id: z.string(), question: Line(15, 300), quote });
const DeadEnd = z.object({
  id: z.string(),
  title: Line(8, 160),
  deadEnds: z.array(Line(8, 240)).min(1).max(4),
  path: Line(0, 400),
  quote,
});

/** What is kept of an item. A dead end's `id` is then its source, which outlasts its number. */
export const Refinement = z.object({ judgement: Judged, question: Sharper, deadEnd: DeadEnd }).partial();
type Refinement = z.infer<typeof Refinement>;

export const REFLECTION_FORM: Form = {
  questions: `The evidence is one finished piece of work, with a first reading that simple rules made. Improve that reading. Each quote is the words of the evidence that best support its item.

**judgement.**
- outcome: judge by what shipped and by the last check, not by what the agent claimed.
- deviationType: the one that cost most. ${DEVIATION_TYPES.map((type) => `${type} (${DEVIATION_MEANINGS[type].toLowerCase()})`).join('; ')}.
- deviation: one sentence that says what happened.
- lesson: one imperative sentence that would have saved this trouble, with its command, file or rule in backticks. Leave it empty when the work holds no lesson.

**questions.** For a listed question that you can make sharper: its id, and a wording that the same choices still answer and that cites a fact of this work.

**deadEnds.** For a listed dead end (D) that the evidence explains: its id, a title that names the cause, each approach as "what was tried — ruled out because why", and as the path the steps that found the cause.`,
  shape: z.object({ judgement: Judged, questions: z.array(Sharper).optional(), deadEnds: z.array(DeadEnd).optional() }),
};

/** `deadEnds` holds the source of each by its id. */
export const ReflectionKey = z.object({
  evidence: z.string(),
  refs: z.array(z.string()),
  questions: z.array(z.string()),
  deadEnds: z.record(z.string(), z.string()),
});
export type ReflectionKey = z.infer<typeof ReflectionKey>;

export function reflectionEvidence(
  { account, questions, suggested }: Session,
  events: readonly ConversationEvent[],
  room: number,
): Omit<ReflectionKey, 'refs'> {
  const dialogue = events.flatMap((event) => {
    if (event.subagent) return [];
    if (event.type === 'prompt') return `User: ${clip(oneLine(event.text), 400)}`;
    if (event.type === 'reply') return `Agent: ${clip(oneLine(screened(event.text)), 400)}`;
    if (event.type !== 'call' || (event.status === 'ok' && !['shell', 'edit', 'write'].includes(event.action)))
      return [];
    return `Call (${event.action}, ${event.status}): ${clip(oneLine(event.input), 160)}${event.status === 'ok' ? '' : ` => ${clip(oneLine(screened(event.output)), 240)}`}`;
  });
  const asked = questions.filter(({ options }) => options.length > 0);
  const lines = [
    `Stated: ${account.intent.text}`,
    `Shipped: ${account.shipped.text}`,
    ...[...account.divergences, ...(account.verdict ? [account.verdict] : []), ...account.repeats].map(
      ({ text }) => `Seen: ${text}`,
    ),
    ...account.roadblocks.map((each) => `Roadblock: ${screened(describeRoadblock(each))}`),
    ...account.diagnostics.map(
      ({ title, deadEnds, fix }, index) =>
        `D${index + 1}: ${screened(`${title}. Tried: ${deadEnds.join('; ')}. Worked: ${fix}`)}`,
    ),
    ...asked.map(
      ({ id, question, options }) =>
        `Question ${id}: ${question} Choices: ${options.map(({ label }) => label).join(' / ')}`,
    ),
    `First reading: ${suggested.outcome}, ${suggested.deviationType}. ${suggested.lesson}`,
    ...dialogue,
  ];
  const evidence = keepEnds(lines.join('\n'), room);
  return {
    evidence,
    questions: asked.map(({ id }) => id),
    deadEnds: Object.fromEntries(account.diagnostics.map(({ ref }, index) => [`D${index + 1}`, ref])),
  };
}

export function checkRefinements(checking: Checking, key: ReflectionKey): Finding[] {
  const { evidence, refs } = key;
  const linesOf = (pattern: RegExp): string => evidence.match(pattern)?.join('\n') ?? '';
  const grounds = groundsIn({
    done: linesOf(/^(?:User|Shipped|Call \(.*?\)): .*?(?= => |$)/gm),
    printed: evidence,
    worked: linesOf(/^Call \(shell, ok\): .*/gm),
  });
  const finding = (change: string, text: string, quoted: string, value: Refinement): Finding => {
    requireQuotation(quoted, evidence);
    requireDescriptive(text, grounds);
    return { change, text, before: [], refs, value };
  };
  return [
    ...checking.passing(checking.items('judgement', Judged), (judgement) => {
      const { outcome, deviation, lesson } = judgement;
      requireGrounded(lesson, grounds);
      return finding(`Judged: ${outcome}`, `${deviation} ${lesson}`.trim(), judgement.quote, { judgement });
    }),
    ...checking.passing(checking.items('questions', Sharper), (question) => {
      if (!key.questions.includes(question.id)) refuseUnknown(question.id);
      return finding('Sharper question', question.question, question.quote, { question });
    }),
    ...checking.passing(checking.items('deadEnds', DeadEnd), ({ id, ...words }) => {
      const ref = (Object.hasOwn(key.deadEnds, id) && key.deadEnds[id]) || refuseUnknown(id);
      requireGrounded(words.path, grounds);
      const text = [words.title, ...words.deadEnds, words.path].filter(Boolean).join(' / ');
      return finding('Dead end', text, words.quote, { deadEnd: { ...words, id: ref } });
    }),
  ];
}

/** The later of two refinements counts. Of one that `isWithheld`, only the outcome and the kind of deviation are taken. */
export function withRefinements(session: Session, all: readonly (Refinement & { isWithheld: boolean })[]): Session {
  if (all.length === 0) return session;
  const usable = all.filter(({ isWithheld }) => !isWithheld);
  const { outcome, deviationType } = all.findLast(({ judgement }) => judgement)?.judgement ?? session.suggested;
  const judgement = usable.findLast((each) => each.judgement)?.judgement;
  const note =
    usable.length < all.length
      ? 'A model judged the outcome. Its words are left out until you have read them, in the form or under "Forge: Show Answers".'
      : `Refined by a model${judgement ? `, which cites: “${oneLine(judgement.quote)}”` : '.'}`;
  return {
    ...session,
    suggested: {
      outcome,
      deviationType,
      deviation: judgement?.deviation || session.suggested.deviation,
      lesson: (judgement ?? session.suggested).lesson,
    },
    questions: session.questions.map((asked) => {
      const { question } = usable.findLast((each) => each.question?.id === asked.id)?.question ?? asked;
      return { ...asked, question };
    }),
    account: {
      ...session.account,
      diagnostics: session.account.diagnostics.map((diagnostic) => {
        const { title, deadEnds, path } =
          usable.findLast(({ deadEnd }) => deadEnd?.id === diagnostic.ref)?.deadEnd ?? diagnostic;
        return { ...diagnostic, title, deadEnds, path };
      }),
    },
    analyst: { refined: usable.length === all.length, note },
  };
}
