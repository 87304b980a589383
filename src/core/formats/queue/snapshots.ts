import { readFileSync } from 'node:fs';
import { ifPresent, shortHash } from '../../base';
import type { FileState } from '../../guidance';
import type { SavedFile } from '../../proposals';
import type { Store } from '../../store';

export const ARCHIVE = 'archive';

export function snapshotName(index: number, path = ''): string {
  return `${ARCHIVE}/snap-${index}/${path}`;
}

/** A file as it was before the edit: null when it did not exist, and undefined when its snapshot is lost. */
export function savedState(store: Store, index: number, { path, mode }: SavedFile): FileState | null | undefined {
  if (mode === null) return null;
  const bytes = ifPresent(() => readFileSync(store.path(snapshotName(index, path))));
  return bytes && { bytes, mode };
}

/** The store's file that exists while files are being written. Worktrees share a store, so each has its own. */
export function journalName(root: string): string {
  return `proposals/journal-${shortHash(root)}.json`;
}
