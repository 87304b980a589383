import { count } from '../../base';
import { commandsOf } from '../../calls';
import type { Conversation } from '../../observe';
import { findFailures } from './clues';
import { countedFailures } from './frictions';

/** The calls of a conversation that Forge counts as failed. Its own `failures` are those that the agent reported. */
export interface FailedCalls {
  /** `reported` by the agent, or else told only by its output: `piped` into a filter, or `hidden` in another way. */
  calls: { id: string; shown: 'reported' | 'piped' | 'hidden' }[];
  /** Calls with one cause are one friction, and frictions are what Insights counts. */
  causes: number;
}

export function failedCallsOf(conversation: Conversation): FailedCalls {
  const { failures, frictions } = findFailures(conversation);
  const outcomes = new Map(countedFailures(failures).map(({ id, outcome }) => [id, outcome]));
  const calls = conversation.events.flatMap((event): FailedCalls['calls'] => {
    if (event.type !== 'call' || !outcomes.has(event.id)) return [];
    if (outcomes.get(event.id) === 'failed') return [{ id: event.id, shown: 'reported' }];
    const isPiped = event.status === 'ok' && commandsOf(event).some(({ filters }) => filters.length > 0);
    return [{ id: event.id, shown: isPiped ? 'piped' : 'hidden' }];
  });
  return { calls, causes: frictions.filter(({ kind }) => kind === 'failure').length };
}

/** Such as "3 failed (2 shown only by their output), from 2 causes". */
export function describeFailedCalls({ calls, causes }: FailedCalls): string {
  const hidden = calls.filter(({ shown }) => shown !== 'reported').length;
  const aside = hidden > 0 ? ` (${hidden} shown only by ${hidden === 1 ? 'its' : 'their'} output)` : '';
  return `${calls.length} failed${aside}${causes < calls.length ? `, from ${count(causes, 'cause')}` : ''}`;
}
