// What a model is asked about the deviations that recur in retrospectives.
import * as z from 'zod';
import {
  groundsIn,
  keepEnds,
  refuseUnknown,
  requireGrounded,
  requireQuotation,
  type Checking,
  type Finding,
  type Form,
} from '../../../analyst';
import { oneLine, visibleText } from '../../../base';
import { maskSecrets } from '../../../store';
import { describeRetrospective, topicOf } from './drafts';
import type { Recurrence } from './patterns';

const MOST_RETROSPECTIVES = 20;

const Guidance = z.object({ id: z.string(), rule: z.string().trim().min(10).max(300), quote: z.string() });

export const MUTATION_FORM: Form = {
  questions:
    'Each M is one deviation that several retrospectives share. Reword its draft as one imperative line that would have ' +
    'prevented most of them, for an agent that has not seen them. Put commands and paths in backticks, spelled as in ' +
    'the evidence, and quote the words of a retrospective that best support the line. Leave out a draft that you cannot better.',
  shape: z.object({ guidance: z.array(Guidance) }),
};

export const MutationKey = z.array(
  z.object({ id: z.string(), topic: z.string(), draft: z.string(), text: z.string(), refs: z.array(z.string()) }),
);
export type MutationKey = z.infer<typeof MutationKey>;

export const Reworded = z.object({ topic: z.string(), guidance: z.string() });

export function mutationEvidence(
  recurrences: readonly Recurrence[],
  room: number,
): { evidence: string; key: MutationKey } {
  const items = recurrences.map((recurrence, index) => {
    const { type, skill } = recurrence;
    const draft = maskSecrets(recurrence.guidance);
    const [id, shown] = [`M${index + 1}`, recurrence.supporting.slice(-MOST_RETROSPECTIVES)];
    const head = `${id} ${type}${skill ? `, in the skill ${skill.name}` : ''}\n Draft: ${draft}`;
    const lines = shown.map((each) => `  ${oneLine(describeRetrospective(each).replaceAll('\n', ' / '))}`);
    const block = keepEnds([head, ...lines].join('\n'), room / recurrences.length - 1);
    const refs = shown.map(({ name }) => `store:${name}`);
    return { block, entry: { id, topic: topicOf(recurrence), draft, text: block.slice(head.length), refs } };
  });
  return { evidence: items.map(({ block }) => block).join('\n'), key: items.map(({ entry }) => entry) };
}

export function checkGuidance(checking: Checking, key: MutationKey): Finding[] {
  return checking.passing(checking.items('guidance', Guidance), ({ id, rule, quote }) => {
    const { topic, draft, text, refs } = key.find((each) => each.id === id) ?? refuseUnknown(id);
    requireQuotation(quote, text, `the retrospectives of ${id}`);
    requireGrounded(rule, groundsIn({ done: `${draft}\n${text}` }));
    const guidance = visibleText(rule);
    return { change: 'Reworded', text: guidance, before: [draft], refs, value: { topic, guidance } };
  });
}
