import * as z from 'zod';
import type { Analyst, Answer } from '../../analyst';
import { oneLine, splitSpans } from '../../base';
import type { Lesson } from '../lesson';

const Refined = z.object({
  rule: z.string().trim().min(10).max(240),
  quotation: z.string().describe('The words of the evidence that best support the rule.'),
});

const TASKS: Record<Lesson['kind'], string> = {
  landmine: 'Agents keep making the mistake below. Say what to do instead, and why. If no fix was seen, invent none.',
  correction:
    'A person had to correct their agent, in the words below. State the lasting preference behind those words, ' +
    'without what applied only at that moment, and go no further than they did.',
  workflow: 'Agents keep working out the procedure below. Say when to follow it, and keep its steps in their order.',
};

const FORM =
  "Reword the draft rule as one imperative line for the project's instruction file, which an agent reads without " +
  'having seen this evidence. Put commands, flags and paths in backticks, spelled exactly as in the evidence. ' +
  'If the draft cannot be bettered, return it as it is.';

/** A lesson's rule in better words. A command that the evidence does not hold counts as an invented quotation. */
export async function refineRule(analyst: Analyst, lesson: Lesson): Promise<Answer<string>> {
  const answer = await analyst.ask({
    purpose: lesson.kind === 'correction' ? 'rule from corrections' : 'rule wording',
    instructions: `${TASKS[lesson.kind]} ${FORM}`,
    evidence: describeLesson(lesson),
    schema: Refined,
    quotations: ({ rule, quotation }) => [
      quotation,
      ...splitSpans(oneLine(rule)).flatMap((span) => (span.code ? [span.text] : [])),
    ],
  });
  return answer.ok ? { ok: true, value: oneLine(answer.value.rule) } : answer;
}

function describeLesson(lesson: Lesson): string {
  const fields = [
    ['Title', lesson.title],
    ['Draft rule', lesson.rule],
    ['What went wrong', lesson.failing],
    ['Cause', lesson.error],
    ['Fix', lesson.fix],
    ['Command that worked', lesson.working],
    ...(lesson.steps ?? []).map((step, index) => [`Step ${index + 1}`, step]),
    ...lesson.evidence.map(({ label, excerpt }) => [label ?? 'Excerpt', excerpt]),
  ];
  return fields.flatMap(([name, text]) => (text ? [`${name}: ${text}`] : [])).join('\n');
}
