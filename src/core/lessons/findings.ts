import * as z from 'zod';
import type { Conversation, ConversationSummary } from '../observe/transcripts/conversation';
import { listConversations, loadConversation } from '../observe/transcripts/digests';
import { buildId } from '../project/programs';
import type { Project } from '../project/project';
import { checkpoint, type Work } from '../project/work';
import { compareText } from '../text/format';
import { CorrectionFindings, findCorrections } from './corrections/findings';
import type { Friction } from './evidence';
import { FailureFindings, findFailures } from './landmines/findings';
import type { Found } from './lesson';
import { SkillUse, findSkillUse } from './skill-use';
import { WorkflowFindings, findWorkflows } from './workflows/findings';

/** What mining needs of one conversation. It is far smaller than the digest, so thousands fit in memory. */
const Parts = z.object({
  failures: FailureFindings,
  corrections: CorrectionFindings,
  workflows: WorkflowFindings,
  skills: SkillUse,
});
type Parts = z.infer<typeof Parts>;

export interface Findings extends Parts {
  conversation: ConversationSummary;
}

function findIn(conversation: Conversation): Findings {
  const { events, ...summary } = conversation;
  return {
    conversation: summary,
    failures: findFailures(conversation),
    corrections: findCorrections(conversation),
    workflows: findWorkflows(conversation),
    skills: findSkillUse(conversation),
  };
}

/** One part of each conversation's findings, as the miners take it. */
export function partOf<K extends keyof Parts>(findings: readonly Findings[], part: K): Found<Findings[K]>[] {
  return findings.map((each) => ({ conversation: each.conversation, found: each[part] }));
}

/** Every trouble that a conversation met, in time order. */
export function frictionsOf({ failures, corrections }: Findings): Friction[] {
  return [...failures.frictions, ...corrections.frictions].sort((left, right) =>
    compareText(left.timestamp, right.timestamp),
  );
}

/** The findings of every known conversation, oldest first. `fresh` holds those that the caller has just made. */
export async function loadFindings(
  project: Project,
  work: Work = {},
  fresh = new Map<string, Findings>(),
): Promise<Findings[]> {
  const all: Findings[] = [];
  for (const conversation of listConversations(project)) {
    const known = fresh.get(conversation.id);
    const findings = known?.conversation.revision === conversation.revision ? known : findingsOf(project, conversation);
    if (findings) all.push(findings);
    await checkpoint(work);
  }
  return all;
}

/** One conversation's findings, from the cache or else from its digest. */
export function findingsOf(project: Project, summary: ConversationSummary): Findings | undefined {
  const cached = project.store.readCache(cacheName(summary.id), cacheKey(summary), Parts);
  if (cached) return { ...cached, conversation: summary };
  const conversation = loadConversation(project, summary.id);
  return conversation && refreshFindings(project, conversation);
}

export function refreshFindings(project: Project, conversation: Conversation): Findings {
  const findings = findIn(conversation);
  project.store.writeCache(cacheName(conversation.id), cacheKey(conversation), {
    ...findings,
    conversation: undefined,
  });
  return findings;
}

function cacheName(conversationId: string): string {
  return `findings/${conversationId}`;
}

function cacheKey(conversation: ConversationSummary): string {
  return `${buildId()} ${conversation.revision}`;
}
