// Hooks load this, so nothing that it imports may load zod.
import type { CallEvent } from '../../observe/transcripts/conversation';
import { parseCommand, subjectOf } from '../commands/parse';
import type { Trigger } from './trigger';

export type Call = Pick<CallEvent, 'tool' | 'action' | 'input' | 'paths'> & Partial<CallEvent>;

/** This finished call shows the mistake, whether or not its exit code does. */
export function matchesFailure(trigger: Trigger, call: Call): boolean {
  return trigger.causes.some((cause) => call.output?.includes(cause));
}

/** This call is about to make the mistake. */
export function matchesAttempt(trigger: Trigger, call: Call): boolean {
  const subjects = subjectsOf(call);
  return trigger.attempts.some(({ has }) => has.every((feature) => subjects.includes(feature)));
}

/** The mistake could have been made in this call. */
export function isOpportunity(trigger: Trigger, call: Call): boolean {
  return subjectsOf(call).some((subject) => trigger.subjects.includes(subject));
}

function subjectsOf(call: Call): string[] {
  return call.action === 'shell' ? parseCommand(call.input).map(subjectOf) : [call.action];
}
