import { basename } from 'node:path';
import { checkpoint, versionOf, type Work } from '../../base';
import { findClues, type Clues } from '../../learn';
import {
  CLUES_FOLDER,
  listConversations,
  loadConversation,
  type Conversation,
  type ConversationSummary,
} from '../../observe';
import type { Project } from '../../store';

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
  const cached = project.store.readCache<Clues>(cacheName(summary.id), cacheKey(summary));
  if (cached) return { ...cached, conversation: summary };
  const conversation = loadConversation(project, summary.id);
  return conversation && refreshClues(project, conversation);
}

export function refreshClues(project: Project, conversation: Conversation): Clues {
  const clues = findClues(conversation);
  project.store.writeCache(cacheName(conversation.id), cacheKey(conversation), {
    ...clues,
    conversation: undefined,
  });
  return clues;
}

function cacheName(conversationId: string): string {
  return `${basename(CLUES_FOLDER)}/${conversationId}`;
}

function cacheKey(conversation: ConversationSummary): string {
  return `${versionOf('clues')} ${conversation.revision}`;
}
