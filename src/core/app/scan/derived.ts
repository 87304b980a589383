import { statSync } from 'node:fs';
import { namesWith, type Store } from '../../store';

/** How the files stand that a scan computes only when something is new. */
export function stampDerived(store: Store): Record<string, string> {
  return Object.fromEntries(
    namesWith('learned').map((name) => {
      const stats = store.tolerate(name, () => statSync(store.path(name), { throwIfNoEntry: false }));
      return [name, stats ? `${stats.size} ${stats.mtimeMs}` : ''];
    }),
  );
}

/** The files that are no longer as the last scan left them. */
export function changedSince(store: Store, stamps: Record<string, string> | undefined): string[] {
  const now = stampDerived(store);
  return stamps ? Object.keys(now).filter((name) => now[name] !== stamps[name]) : [];
}
