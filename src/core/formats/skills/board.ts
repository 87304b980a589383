import type { Store } from '../../store';

const CHANNEL = 'general';
const FILE = `world/board/${CHANNEL}.jsonl`;
const AUTHOR = 'forge';

/** Tells other agents that share the store. The caller holds the store's lock. */
export function postToBoard(store: Store, now: string, text: string, tags: string[]): void {
  const timestamp = now.slice(0, 19);
  const number = (store.readText(FILE) ?? '').split('\n').filter((line) => line.trim() !== '').length + 1;
  const id = `msg-${timestamp.replace(/[-:]/g, '').replace('T', '-')}-${AUTHOR}-${String(number).padStart(3, '0')}`;
  store.appendLines(FILE, [
    { id, author: AUTHOR, timestamp, channel: CHANNEL, type: 'status', text, reply_to: null, tags },
  ]);
}
