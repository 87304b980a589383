import { compareText, rememberFor } from '../base';
import type { Conversation, ConversationSummary } from '../observe';
import { findCorrections, type CorrectionClues } from './corrections/clues';
import type { Friction } from './evidence';
import { findRequests, type JobRequest } from './jobs/requests';
import { findFailures, type FailureClues } from './landmines/clues';
import type { Found } from './lesson';
import { findSkillUse, type SkillUse } from './skill-use';
import { findWorkflows, type WorkflowClues } from './workflows/clues';

/** What mining needs of one conversation. It is far smaller than the digest, so thousands fit in memory. */
export interface Clues {
  conversation: ConversationSummary;
  failures: FailureClues;
  corrections: CorrectionClues;
  workflows: WorkflowClues;
  requests: JobRequest[];
  skills: SkillUse;
}

export function findClues(conversation: Conversation): Clues {
  const { events, ...summary } = conversation;
  return {
    conversation: summary,
    failures: findFailures(conversation),
    corrections: findCorrections(conversation),
    workflows: findWorkflows(conversation),
    requests: findRequests(conversation),
    skills: findSkillUse(conversation),
  };
}

/** One part of each conversation's clues, as the miners take it. */
export function partOf<K extends keyof Clues>(clues: readonly Clues[], part: K): Found<Clues[K]>[] {
  return clues.map((each) => ({ conversation: each.conversation, found: each[part] }));
}

/** The same list every time, so that mining and the answers share one grouping of it. */
export const failuresIn = rememberFor((clues: readonly Clues[]) => partOf(clues, 'failures'));

/** Every trouble that a conversation met, in time order. */
export function frictionsOf({ failures, corrections }: Clues): Friction[] {
  return [...failures.frictions, ...corrections.frictions].sort((left, right) =>
    compareText(left.timestamp, right.timestamp),
  );
}
