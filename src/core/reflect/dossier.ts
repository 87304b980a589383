// What a model is asked about one episode, and the check of its answer.
import * as z from 'zod';
import {
  dossierTokens,
  fitting,
  groundsIn,
  line,
  occursIn,
  refuse,
  refuseUnknown,
  requireDescriptive,
  requireGrounded,
  requireQuotation,
  screened,
  type Checking,
  type Finding,
  type Form,
} from '../analyst';
import { clip, day, oneLine, sum } from '../base';
import { commandsOf, purposeOf, subjectOf } from '../calls';
import { courseOf, deedsIn, fitCourse, type CourseLine } from '../learn';
import type { CallEvent, Conversation } from '../observe';
import { describeCost, describeRoadblock } from './account/describe';
import type { Session } from './session';
import { DEVIATION_MEANINGS, DEVIATION_TYPES, OUTCOMES } from './vocabulary';

const ENDING = { lines: 8, weight: 4 };

const quote = z.string();

const Judged = z.object({
  outcome: z.enum(OUTCOMES),
  deviationType: z.enum(DEVIATION_TYPES),
  deviation: line(0, 300),
  lesson: line(0, 400),
  quote,
});
const Summary = z.object({ title: line(5, 80), planned: line(10, 300), actual: line(10, 400) });
const Point = z.object({ text: line(10, 350), quote });
const Asked = z.object({
  id: z.string(),
  question: line(15, 300).optional(),
  choices: z.array(line(2, 80)).min(2).max(4).optional(),
  answer: line(2, 300).optional(),
  quote,
});
const DeadEnd = z.object({
  id: z.string(),
  title: line(8, 160),
  deadEnds: z.array(line(8, 240)).min(1).max(4),
  path: line(0, 400),
  quote,
});

/** What is kept of an item. A dead end's `id` is then its source, which outlasts its number. */
export const Refinement = z
  .object({
    judgement: Judged.partial({ lesson: true }),
    summary: Summary,
    wentWrong: z.array(z.string()),
    worked: z.array(z.string()),
    question: Asked,
    deadEnd: DeadEnd,
  })
  .partial();
export type Refinement = z.infer<typeof Refinement>;

export const REFLECTION_FORM: Form = {
  questions: `The evidence is one piece of work: facts that simple rules counted, some of which are trivial or misread, and then its course. "Ran" marks a command that worked, and ⏎ a line break. Lines were left out for room, so do not conclude that something was never done. Write its retrospective for a colleague who was not there: plain, brief, specific, without hashes, and only what the evidence shows. A later line overrules an earlier one, so read to the end before you say how something ended. What the agent says is a claim: give a cause as a fact only when an error or the user bears it out. Speak of the work, and never of this evidence or of what it lacks. Each quote is a few words of the evidence, exactly, that best support its item.

**summary.** title: the whole of the work in a few words. planned: what the user wanted. actual: what came of it, with anything that was left open.

**wentWrong.** Up to three things that cost the user or the agent most, worst first, each with its cause and what cleared it. Leave out slips that were put right at once, and the user's ordinary steering. An empty list is a good answer.

**worked.** Up to two approaches worth repeating. That checks passed is none.

**judgement.**
- outcome: judge by what shipped and by the last check, not by what the agent claimed.
- deviationType: the one that cost most. ${DEVIATION_TYPES.map((type) => `${type} (${DEVIATION_MEANINGS[type].toLowerCase()})`).join('; ')}.
- deviation: one sentence that says what happened.
- lesson: the one thing from this work that the next agent in this project most needs and would not know: a rule or a way of working that the user asked for and that holds beyond this task, or else what was seen to cure the costliest trouble. One or two imperative sentences with the reason, and with its command, file or rule in backticks. Claim nothing for a command but what it was seen to do. Leave it empty rather than give advice that is true of any work.
- quote: the words that the lesson rests on, if there is one.

**questions.** For each listed question on which you have something: its id, and as answer one of its choices, if the evidence shows it. Where this work raises a sharper question for the user, give that as question, with two to four choices of its own, and it replaces the listed one.

**deadEnds.** For a listed dead end (D) that the evidence explains: its id, a title that names the cause, each approach as "what was tried — ruled out because why", and as the path the steps that found the cause.

Name in backticks no command, file or code that the evidence lacks.`,
  shape: z.object({
    summary: Summary.optional(),
    wentWrong: z.array(Point).optional(),
    worked: z.array(Point).optional(),
    judgement: Judged,
    questions: z.array(Asked).optional(),
    deadEnds: z.array(DeadEnd).optional(),
  }),
};

/** `deadEnds` holds the source of each by its id, and `choices` those of each question. */
export const ReflectionKey = z.object({
  evidence: z.string(),
  refs: z.array(z.string()),
  questions: z.array(z.string()),
  choices: z.record(z.string(), z.array(z.string())).default({}),
  deadEnds: z.record(z.string(), z.string()),
});
export type ReflectionKey = z.infer<typeof ReflectionKey>;

/** It holds nothing of other episodes, so that no lesson can come from them. */
export function reflectionEvidence(
  { account, questions }: Session,
  conversations: readonly Conversation[],
  room: number,
): Omit<ReflectionKey, 'refs'> {
  const asked = questions.filter(({ options }) => options.length > 0);
  const choices = Object.fromEntries(asked.map(({ id, options }) => [id, options.map(({ label }) => label)]));
  const facts = [
    `Stated: ${account.intent.text}`,
    `Shipped: ${account.shipped.text}`,
    ...asked.map(({ id, question }) => `Question ${id}: ${question} Choices: ${choices[id]?.join(' / ')}`),
    ...account.diagnostics.map(
      ({ title, deadEnds, fix }, index) =>
        `D${index + 1}: ${screened(`${title}. Tried: ${deadEnds.join('; ')}. Worked: ${fix}`)}`,
    ),
    `Cost: ${describeCost(account.cost).slice(0, 3).join(', ')}`,
    ...[...account.divergences, ...(account.verdict ? [account.verdict] : [])].map(({ text }) => `Seen: ${text}`),
    ...account.roadblocks.map((each) => `Roadblock: ${screened(describeRoadblock(each))}`),
    ...account.repeats.map(({ text }) => `Seen: ${text}`),
  ];
  const head = fitting(
    facts.map((fact) => clip(oneLine(fact), 700)),
    String,
    conversations.length > 0 ? room / 3 : room,
  );
  const course = conversations.flatMap(({ events, root, startedAt }, index) => [
    { text: `Conversation ${index + 1}, on ${day(startedAt)}:`, weight: Infinity },
    ...withEnding(courseOf(events, root, hasPurpose)),
  ]);
  return {
    evidence: [...head, ...fitCourse(course, room - sum(head.map((fact) => dossierTokens(`${fact}\n`))))].join('\n'),
    questions: asked.map(({ id }) => id),
    choices,
    deadEnds: Object.fromEntries(account.diagnostics.map(({ ref }, index) => [`D${index + 1}`, ref])),
  };
}

/** The outcome is judged by a conversation's last lines, so those stay. */
function withEnding(lines: readonly CourseLine[]): CourseLine[] {
  return lines.map((line, index) =>
    index < lines.length - ENDING.lines ? line : { ...line, weight: line.weight + ENDING.weight },
  );
}

function hasPurpose(call: CallEvent): boolean {
  return commandsOf(call).some((command) => purposeOf(subjectOf(command)) !== undefined);
}

export function checkRefinements(checking: Checking, key: ReflectionKey): Finding[] {
  const { evidence, refs } = key;
  const { typed, done, worked } = deedsIn(evidence);
  const grounds = groundsIn({
    done: `${done}\n${/^Shipped: .*/m.exec(evidence)?.[0] ?? ''}`,
    printed: evidence,
    worked,
  });
  const finding = (change: string, text: string, value: Refinement): Finding => ({
    change,
    text,
    before: [],
    refs,
    value,
  });
  const told = (text: string, quoted: string): string => {
    requireQuotation(quoted, evidence);
    requireDescriptive(text, grounds);
    return text;
  };
  const points = (field: 'wentWrong' | 'worked', change: string, most: number): Finding[] => {
    const before = checking.refused.length;
    const texts = checking
      .passing(checking.items(field, Point), (point) => told(point.text, point.quote))
      .slice(0, most);
    // An empty list says that there was nothing, which a list of refused points does not.
    const isAnswer = texts.length > 0 || (checking.has(field) && checking.refused.length === before);
    return isAnswer ? [finding(change, texts.join(' ') || 'Nothing of note.', { [field]: texts })] : [];
  };
  return [
    ...checking.passing(checking.items('judgement', Judged), (judged) => {
      told(judged.deviation, judged.quote);
      // A lesson that fails costs only itself.
      const [lesson] = checking.passing([{ name: 'lesson', value: judged.lesson }], (words) => {
        requireGrounded(words, grounds, { mayRelax: occursIn(typed, judged.quote) });
        return told(words, judged.quote);
      });
      const text = `${judged.deviation} ${lesson ?? ''}`.trim();
      return finding(`Judged: ${judged.outcome}`, text, { judgement: { ...judged, lesson } });
    }),
    ...checking.passing(checking.items('summary', Summary), (summary) => {
      const text = `${summary.title}: ${summary.planned} ${summary.actual}`;
      requireDescriptive(text, grounds);
      return finding('Summed up', text, { summary });
    }),
    ...points('wentWrong', 'Went wrong', 3),
    ...points('worked', 'Worked', 2),
    ...checking.passing(checking.items('questions', Asked), (asked) => {
      const { id, question, choices, answer } = asked;
      if (!key.questions.includes(id)) refuseUnknown(id);
      if (!question && (choices || !answer)) refuse('It gives neither a question nor an answer to the listed one.');
      if (answer && !(choices ?? key.choices[id] ?? []).includes(answer)) refuse('Its answer is none of the choices.');
      const text = told([question, choices?.join(' / '), answer].filter(Boolean).join(' → '), asked.quote);
      return finding(question ? 'Sharper question' : `Answered: ${id}`, text, { question: asked });
    }),
    ...checking.passing(checking.items('deadEnds', DeadEnd), ({ id, ...words }) => {
      const ref = (Object.hasOwn(key.deadEnds, id) && key.deadEnds[id]) || refuseUnknown(id);
      requireGrounded(words.path, grounds);
      const text = told([words.title, ...words.deadEnds, words.path].filter(Boolean).join(' / '), words.quote);
      return finding('Dead end', text, { deadEnd: { ...words, id: ref } });
    }),
  ];
}
