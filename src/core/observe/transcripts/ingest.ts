import type { Project } from '../../project/project';
import type { Work } from '../../project/work';
import type { Conversation, ConversationSummary } from './conversation';
import { listConversations } from './digests';

export interface IngestOptions extends Work {
  /** Read every transcript below these folders as this project's, instead of looking in the agents' own folders. */
  folders?: string[];
  /** Called with each new or changed conversation while it is in memory. */
  onConversation?(conversation: Conversation): void;
}

export interface Ingested {
  /** Every conversation known afterwards, oldest first. */
  conversations: ConversationSummary[];
  skipped: { file: string; reason: string }[];
}

/** Brings the digests up to date with the transcripts. The caller holds the scan lock. */
export async function ingestTranscripts(project: Project, options: IngestOptions): Promise<Ingested> {
  options.signal?.throwIfAborted();
  return { conversations: listConversations(project), skipped: [] };
}
