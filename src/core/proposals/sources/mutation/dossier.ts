// What a model is asked about the deviations that recur in retrospectives.
import * as z from 'zod';
import {
  dossierTokens,
  excerptOf,
  fitting,
  groundsIn,
  keepEnds,
  refuse,
  refuseUnknown,
  requireGrounded,
  requireQuotation,
  type Checking,
  type Finding,
  type Form,
} from '../../../analyst';
import { oneLine, visibleText } from '../../../base';
import { maskSecrets } from '../../../store';
import type { Inputs } from '../../inputs';
import { describeRetrospective, topicOf } from './drafts';
import type { Recurrence } from './patterns';
import { TargetLine, keepsGuard, nearbyLines } from './rewrite';

const MOST_RETROSPECTIVES = 20;
/** The rest of a deviation's room is for its retrospectives. */
const SHARE_OF_LINES = 1 / 3;

const Guidance = z.object({
  id: z.string(),
  rule: z.string().trim().min(10).max(300),
  quote: z.string(),
  replaces: z.string().optional(),
});

export const MUTATION_FORM: Form = {
  questions:
    'Each M is one deviation that several retrospectives share. Reword its draft as one imperative line that would have ' +
    'prevented most of them, for an agent that has not seen them. Put commands and paths in backticks, spelled as in ' +
    'the evidence, and quote the words of a retrospective that best support the line. Leave out a draft that you cannot better. ' +
    'No person confirmed a retrospective that is marked (inferred), so give it less weight. ' +
    'The line is added to the file, unless "replaces" has the id of one of the lines listed under its M. Replace a line only ' +
    'when it led to the deviation or is too vague to prevent it, and keep what is right in it. A line marked (guard) can only ' +
    'be extended: begin with its exact words, and add no condition or exception.',
  shape: z.object({ guidance: z.array(Guidance) }),
};

export const MutationKey = z.array(
  z.object({
    id: z.string(),
    topic: z.string(),
    draft: z.string(),
    text: z.string(),
    refs: z.array(z.string()),
    lines: z.array(TargetLine.extend({ id: z.string(), guards: z.boolean() })).default([]),
  }),
);
export type MutationKey = z.infer<typeof MutationKey>;

export const Reworded = z.object({ topic: z.string(), guidance: z.string(), replaces: TargetLine.optional() });
export type Reworded = z.infer<typeof Reworded>;

export function mutationEvidence(
  inputs: Inputs,
  recurrences: readonly Recurrence[],
  room: number,
): { evidence: string; key: MutationKey } {
  const items = recurrences.map((recurrence, index) => {
    const { type, skill } = recurrence;
    const draft = maskSecrets(recurrence.guidance);
    const [id, shown] = [`M${index + 1}`, recurrence.supporting.slice(-MOST_RETROSPECTIVES)];
    const head = `${id} ${type}${skill ? `, in the skill ${skill.name}` : ''}\n Draft: ${draft}`;
    const told = shown.map(
      (each) =>
        `  ${oneLine(describeRetrospective(each).replaceAll('\n', ' / '))}${each.inferred ? ' (inferred)' : ''}`,
    );
    const share = room / recurrences.length - 1;
    const nearby = nearbyLines(inputs, recurrence).map((line, at) => ({ ...line, id: `${id}.${at + 1}` }));
    const lines = fitting(nearby, showLine, share * SHARE_OF_LINES);
    const target = lines[0] ? [`\n Lines of ${lines[0].path}:`, ...lines.map(showLine)].join('\n') : '';
    const record = keepEnds([head, ...told].join('\n'), share - dossierTokens(target));
    const refs = shown.map(({ name }) => `store:${name}`);
    const entry = { id, topic: topicOf(recurrence), draft, text: record.slice(head.length), refs, lines };
    return { block: record + target, entry };
  });
  return { evidence: items.map(({ block }) => block).join('\n'), key: items.map(({ entry }) => entry) };
}

export function checkGuidance(checking: Checking, key: MutationKey): Finding[] {
  return checking.passing(checking.items('guidance', Guidance), ({ id, rule, quote, replaces }) => {
    const { topic, draft, text, refs, lines } = key.find((each) => each.id === id) ?? refuseUnknown(id);
    requireQuotation(quote, text, `the retrospectives of ${id}`);
    const old = replaces
      ? (lines.find((line) => line.id === replaces) ?? refuse(`${id} has no line ${excerptOf(replaces)}.`))
      : undefined;
    requireGrounded(rule, groundsIn({ done: [draft, text, old?.text].join('\n') }));
    const guidance = visibleText(rule);
    if (!old) return { change: 'Reworded', text: guidance, before: [draft], refs, value: { topic, guidance } };
    if (guidance === old.text) refuse(`It is the same as ${old.id}.`);
    if (old.guards && !keepsGuard(old.text, guidance))
      refuse(`${old.id} is a guard. Begin with its exact words, and add no condition or exception.`);
    const value: Reworded = { topic, guidance, replaces: { path: old.path, text: old.text } };
    return { change: 'Replaced a line', text: guidance, before: [old.text], refs, value };
  });
}

function showLine({ id, text, guards }: MutationKey[number]['lines'][number]): string {
  return `  ${id}${guards ? ' (guard)' : ''} ${text}`;
}
