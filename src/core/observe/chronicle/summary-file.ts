import type { Store } from '../../store/store';
import { REWRITTEN_NOTICE } from './summary';

export const SUMMARY_FILE = 'chronicle/summary.md';
/** A summary that was there before Forge's. Forgetting the project puts it back. */
export const EARLIER_SUMMARY = 'chronicle/summary.before-forge.md';

/** Replaces the summary. One that Forge did not write is set aside first, or stays when that place is taken. */
export function saveSummary(store: Store, text: string): void {
  const current = store.readText(SUMMARY_FILE) ?? '';
  if (!isOwnSummary(current) && !text.startsWith(current)) {
    if ((store.readText(EARLIER_SUMMARY) ?? current) !== current) {
      const message = 'Forge did not write it, so it is left as it is. Delete it to have it written anew';
      return store.report({ file: store.path(SUMMARY_FILE), message });
    }
    store.writeText(EARLIER_SUMMARY, current);
  }
  if (current !== text) store.writeText(SUMMARY_FILE, text);
}

export function isOwnSummary(text: string): boolean {
  return text.includes(REWRITTEN_NOTICE);
}
