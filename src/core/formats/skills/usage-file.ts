import { ConversationUse } from '../../guidance';
import type { Store } from '../../store';

const FILE = 'meta/skill-usage.jsonl';

export function saveConversationUse(store: Store, uses: readonly ConversationUse[]): void {
  const lines = uses
    .filter((use) => use.offered.length + use.spans.length > 0)
    .map((use) => `${JSON.stringify(use)}\n`);
  if (lines.length > 0 || store.exists(FILE)) store.writeIfChanged(FILE, lines.join(''));
}

export function readConversationUse(store: Store): ConversationUse[] {
  return store.readLines(FILE, ConversationUse);
}
