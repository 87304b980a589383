import { statSync } from 'node:fs';
import type { Store } from '../../store';

/** What a scan computes only when something is new. Emptied or cut at a line's end, most of these would still read well. */
const DERIVED = [
  ...['history/activity.json', 'history/mined.json', 'history/reverted-lines.json', 'chronicle/hotspots.json'],
  ...['lessons/mined.jsonl', 'lessons/suppressed.json', 'meta/skill-usage.jsonl'],
  ...['episodes/episodes.jsonl', 'episodes/sprints.jsonl', 'episodes/ledger.jsonl'],
];

export function stampDerived(store: Store): Record<string, string> {
  return Object.fromEntries(
    DERIVED.map((name) => {
      const stats = store.tolerate(name, () => statSync(store.path(name), { throwIfNoEntry: false }));
      return [name, stats ? `${stats.size} ${stats.mtimeMs}` : ''];
    }),
  );
}

/** The files that are no longer as the last scan left them. */
export function changedSince(store: Store, stamps: Record<string, string> | undefined): string[] {
  const now = stampDerived(store);
  return stamps ? DERIVED.filter((name) => now[name] !== stamps[name]) : [];
}
