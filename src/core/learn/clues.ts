import * as z from 'zod';
import { buildId, checkpoint, compareText, type Work } from '../base';
import { listConversations, loadConversation, type Conversation, type ConversationSummary } from '../observe';
import type { Project } from '../store';
import { CorrectionClues, findCorrections } from './corrections/clues';
import type { Friction } from './evidence';
import { FailureClues, findFailures } from './landmines/clues';
import type { Found } from './lesson';
import { SkillUse, findSkillUse } from './skill-use';
import { WorkflowClues, findWorkflows } from './workflows/clues';

/** What mining needs of one conversation. It is far smaller than the digest, so thousands fit in memory. */
const Parts = z.object({
  failures: FailureClues,
  corrections: CorrectionClues,
  workflows: WorkflowClues,
  skills: SkillUse,
});
type Parts = z.infer<typeof Parts>;

export interface Clues extends Parts {
  conversation: ConversationSummary;
}

function findIn(conversation: Conversation): Clues {
  const { events, ...summary } = conversation;
  return {
    conversation: summary,
    failures: findFailures(conversation),
    corrections: findCorrections(conversation),
    workflows: findWorkflows(conversation),
    skills: findSkillUse(conversation),
  };
}

/** One part of each conversation's clues, as the miners take it. */
export function partOf<K extends keyof Parts>(clues: readonly Clues[], part: K): Found<Clues[K]>[] {
  return clues.map((each) => ({ conversation: each.conversation, found: each[part] }));
}

/** Every trouble that a conversation met, in time order. */
export function frictionsOf({ failures, corrections }: Clues): Friction[] {
  return [...failures.frictions, ...corrections.frictions].sort((left, right) =>
    compareText(left.timestamp, right.timestamp),
  );
}

/** The clues of every known conversation, oldest first. `fresh` holds those that the caller has just made. */
export async function loadClues(project: Project, work: Work = {}, fresh = new Map<string, Clues>()): Promise<Clues[]> {
  const all: Clues[] = [];
  for (const conversation of listConversations(project)) {
    const known = fresh.get(conversation.id);
    const clues = known?.conversation.revision === conversation.revision ? known : cluesOf(project, conversation);
    if (clues) all.push(clues);
    await checkpoint(work);
  }
  return all;
}

/** One conversation's clues, from the cache or else from its digest. */
export function cluesOf(project: Project, summary: ConversationSummary): Clues | undefined {
  const cached = project.store.readCache(cacheName(summary.id), cacheKey(summary), Parts);
  if (cached) return { ...cached, conversation: summary };
  const conversation = loadConversation(project, summary.id);
  return conversation && refreshClues(project, conversation);
}

export function refreshClues(project: Project, conversation: Conversation): Clues {
  const clues = findIn(conversation);
  project.store.writeCache(cacheName(conversation.id), cacheKey(conversation), {
    ...clues,
    conversation: undefined,
  });
  return clues;
}

function cacheName(conversationId: string): string {
  return `findings/${conversationId}`;
}

function cacheKey(conversation: ConversationSummary): string {
  return `${buildId()} ${conversation.revision}`;
}
