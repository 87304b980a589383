// What is to be forgotten is noted before anything is deleted, so that the next scan finishes a Forget that was killed.
// A note is an empty folder, which cannot be half written.
import { listFolder, removeIfEmpty } from '../../base';
import { isConversationId } from '../../observe';
import type { Store } from '../../store';

export const PENDING = '.forgetting';
/** No conversation's id begins like this. */
export const EVERYTHING = '@project';

/** `subject` is a conversation's id, or {@link EVERYTHING}. The caller holds the scan lock, here and below. */
export function notePending(store: Store, subject: string): void {
  store.makeFolder(`${PENDING}/${subject}`);
}

export function readPending(store: Store): string[] {
  return listFolder(store.path(PENDING))
    .filter((entry) => entry.isDirectory() && (entry.name === EVERYTHING || isConversationId(entry.name)))
    .map(({ name }) => name);
}

export function clearPending(store: Store): void {
  for (const subject of readPending(store)) removeIfEmpty(store.path(`${PENDING}/${subject}`), 'full');
  removeIfEmpty(store.path(PENDING), 'full');
}
