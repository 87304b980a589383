import * as z from 'zod';
import type { Project, Store } from '../../store';
import { DIGESTS, digestName, recoverIndex, writeIndex } from './digests';
import { removeResults } from './hook-results';

export const TOMBSTONES = 'conversations/forgotten.jsonl';

/** Holds ids only, and nothing of what was said. */
const Tombstone = z.object({ id: z.string(), links: z.array(z.string()).default([]), at: z.string().optional() });

/** Where each conversation's clues are cached, under its id. */
export const CLUES_FOLDER = 'cache/findings';

/** Forgets one conversation as {@link forgetConversations} does. Gives false when there is no such conversation. */
export function forgetConversation(project: Project, id: string): boolean {
  return forgetConversations(project, (other) => other === id) > 0;
}

/**
 * Removes the digests of the chosen conversations, and leaves tombstones so that no scan reads them or their copies
 * again. Gives how many there were. The caller holds the scan lock.
 */
export function forgetConversations(project: Project, isChosen: (id: string) => boolean): number {
  const { store } = project;
  const { entries, intact } = recoverIndex(store);
  const chosen = [...entries.values()].filter(({ id }) => isChosen(id));
  // The tombstones come first: if this is cut short, the next scan finishes it.
  const buried = new Set(readTombstones(store).map(({ id }) => id));
  const at = project.now().toISOString();
  const added = chosen.flatMap(({ id, links }) => (buried.has(id) ? [] : `${JSON.stringify({ id, links, at })}\n`));
  if (added.length > 0) {
    const earlier = store.readText(TOMBSTONES)?.trimEnd();
    store.writeText(TOMBSTONES, [earlier ? `${earlier}\n` : '', ...added].join(''));
  }
  for (const { id } of chosen) entries.delete(id);
  removeDigests(store, [...buried, ...chosen.map(({ id }) => id)]);
  removeResults(
    store,
    chosen.flatMap(({ links }) => links),
  );
  if (chosen.length > 0 || !intact) writeIndex(store, entries.values());
  return chosen.length;
}

export function readTombstones(store: Store): z.infer<typeof Tombstone>[] {
  return store.readLines(TOMBSTONES, Tombstone);
}

/** Removes whatever is still there of these conversations' digests and clues. */
export function removeDigests(store: Store, ids: readonly string[]): void {
  if (ids.length === 0) return;
  const present = new Set([...store.list(CLUES_FOLDER), ...store.list(DIGESTS)]);
  for (const name of ids.flatMap((id) => [`${CLUES_FOLDER}/${id}.json`, digestName(id)])) {
    if (present.has(name)) store.remove(name);
  }
}
