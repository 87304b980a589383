import * as z from 'zod';
import type { Project } from '../../project/project';
import type { Store } from '../../store/store';
import { digestName, recoverIndex, writeIndex } from './digests';

const TOMBSTONES = 'conversations/forgotten.jsonl';

/** Holds ids only, and nothing of what was said. */
const Tombstone = z.object({ id: z.string(), links: z.array(z.string()).default([]), at: z.string().optional() });

/**
 * Removes a conversation's digest, and leaves a tombstone so that no scan reads it or its copies again.
 * Gives false when there is no such conversation. The caller holds the scan lock.
 */
export function forgetConversation(project: Project, id: string): boolean {
  const { store } = project;
  const { entries } = recoverIndex(store);
  const entry = entries.get(id);
  if (!entry) return false;
  // The tombstone comes first: if this is cut short, the next scan finishes it.
  store.appendLines(TOMBSTONES, [{ id, links: entry.links, at: project.now().toISOString() }]);
  removeDigest(store, id);
  entries.delete(id);
  writeIndex(store, entries.values());
  return true;
}

export function readTombstones(store: Store): z.infer<typeof Tombstone>[] {
  return store.readLines(TOMBSTONES, Tombstone);
}

export function removeDigest(store: Store, id: string): void {
  store.remove(digestName(id));
  store.remove(`cache/findings/${id}.json`);
}
