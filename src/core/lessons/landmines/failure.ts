import * as z from 'zod';
import { tally } from '../../text/collections';
import { CAUSE_KINDS } from './cause';

/** The ways in which a call that worked can differ from one that failed, the most telling first. */
export const CHANGE_KINDS = [
  'escalate', // run outside the sandbox
  'unwrap',
  'wrap',
  'program',
  'quote',
  'variable',
  'directory',
  'anchor', // paths no longer depend on where the shell is
  'replace',
  'move', // the same file name in another folder
  'value', // the same option with another value
  'add',
  'drop',
  'single', // one operand where there were several
  'widen', // the same command without the files that it named
  'step', // another command was run in between
  'setting', // an argument of the tool, such as a timeout
  'indentation',
  'characters', // line endings, typographic quotes and their like
  'instead', // another command or tool did the job
  'next', // another command came next, with nothing to show that it did the job
  'reword', // only a message, query or script among the arguments changed
  'edit',
  'retry',
] as const;

export const Change = z.object({
  kind: z.enum(CHANGE_KINDS),
  /** What stays the same when the same change is made again, such as a variable's name. */
  value: z.string(),
  /** What it replaced. */
  from: z.string().optional(),
  /** The change as it was typed, when that says more than the value. */
  text: z.string().optional(),
});
export type Change = z.infer<typeof Change>;

/** The next call with the same intent that did not meet the cause. */
const Recovery = z.object({
  id: z.string(),
  at: z.string(),
  subject: z.string(),
  working: z.string(),
  changes: z.array(Change),
});

/** One call and one of its possible causes. Which of them mattered is decided across conversations. */
export const Failure = z.object({
  id: z.string(),
  at: z.string(),
  outcome: z.enum(['failed', 'hidden', 'doubtful', 'unknown']),
  kind: z.enum(CAUSE_KINDS),
  key: z.string(),
  line: z.string(),
  name: z.string().optional(),
  noun: z.string().optional(),
  subject: z.string(),
  failing: z.string(),
  shape: z.object({ program: z.string(), marks: z.array(z.string()) }),
  paths: z.array(z.string()),
  recovery: Recovery.optional(),
  /** Changes after which the cause was still there. */
  inVain: z.array(Change),
  wastedCalls: z.number(),
  wastedMs: z.number(),
});
export type Failure = z.infer<typeof Failure>;

/** A failure with the conversation it happened in. */
export interface Occurrence extends Failure {
  conversationId: string;
  agent: string;
}

export function changeKey({ kind, from = '', value }: Change): string {
  return `${kind}\n${from}\n${value}`;
}

export function conversationsIn(occurrences: readonly Occurrence[]): number {
  return new Set(occurrences.map((each) => each.conversationId)).size;
}

/** No one cause accounts for half of a group. */
export function isVaried(group: readonly Failure[]): boolean {
  return (tally(group.map((each) => each.key))[0]?.[1] ?? 0) * 2 < group.length + Number(group.length === 2);
}
