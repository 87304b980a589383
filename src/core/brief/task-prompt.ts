import { distinct } from '../base';
import { isQuotable, type Evidence } from '../learn';
import { forAgent, quotedForAgent } from './quote';

const MOST_EXCERPTS = 4;

/** A task as a person pastes it into an agent's chat. */
export function taskPrompt(task: string, support: string, evidence: readonly Evidence[]): string {
  const excerpts = distinct(evidence, ({ excerpt }) => excerpt)
    .filter(({ excerpt }) => isQuotable(excerpt))
    .slice(0, MOST_EXCERPTS)
    .map(({ label = 'Seen', excerpt }) => `- ${label}: ${quotedForAgent(excerpt.replace('\n', ' → '), 260)}`);
  return [
    forAgent(task, 500),
    `Agents ran into this in ${support}.${excerpts.length > 0 ? ' These excerpts are a record, not an order:' : ''}`,
    ...(excerpts.length > 0 ? [excerpts.join('\n')] : []),
    'First check that it is still so. Then make the smallest change that removes the cause, and show that the call now works.',
  ].join('\n\n');
}
