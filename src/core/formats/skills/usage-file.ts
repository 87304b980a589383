import { ConversationUse } from '../../guidance';
import type { Store } from '../../store';

const FILE = 'meta/skill-usage.jsonl';

export function saveConversationUse(store: Store, uses: readonly ConversationUse[]): void {
  const seen = uses.filter((use) => use.offered.length + use.spans.length > 0);
  if (seen.length > 0 || store.exists(FILE)) store.writeLines(FILE, seen);
}

export function readConversationUse(store: Store): ConversationUse[] {
  return store.readLines(FILE, ConversationUse);
}
