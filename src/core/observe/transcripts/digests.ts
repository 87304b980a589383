import { z } from 'zod';
import type { Project } from '../../project/project';
import { Conversation, ConversationSummary } from './conversation';

/** Every conversation that Forge knows, oldest first, without its events. */
export function listConversations(project: Project): ConversationSummary[] {
  return project.store.tryReadJson('conversations/index.json', z.array(ConversationSummary)) ?? [];
}

/** One conversation's digest. Undefined when it is unknown, forgotten or unreadable. */
export function loadConversation(project: Project, id: string): Conversation | undefined {
  return project.store.tryReadJson(`conversations/digests/${id}.json`, Conversation);
}
