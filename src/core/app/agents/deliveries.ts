import { appendFileSync, statSync } from 'node:fs';
import * as z from 'zod';
import { byTime, groupBy, ifPresent, whenFree } from '../../base';
import { DELIVERIES_FILE, type Delivery } from '../../brief';
import { fieldsIn, type Store } from '../../store';

/** What the log held when it last grew too long. */
const EARLIER_FILE = 'advice/deliveries-earlier.jsonl';
export const MAX_DELIVERY_BYTES = 256 * 1024;
/** A scorecard asks whether an agent was told a lesson since some time, which its latest conversations answer. */
export const CONVERSATIONS_KEPT = 20;

const Line: z.ZodType<Delivery> = z.object({
  lessonId: z.string(),
  agent: z.string(),
  conversationId: z.string(),
  at: z.string(),
  occasion: z.string(),
});

/** The times that hooks told agents a lesson, oldest first. Of old ones, only those that {@link rotateDeliveries} keeps. */
export function readDeliveries({ store }: { store: Store }): Delivery[] {
  // In this order, a rotation between the two reads loses nothing.
  return byTime([...store.readLines(DELIVERIES_FILE, Line), ...store.readLines(EARLIER_FILE, Line)]);
}

/**
 * Once the log is long, it becomes the earlier one, and takes over what is worth keeping of that. Hooks append without
 * a lock, so the log is only appended to and renamed, never rewritten. The caller holds the store's write lock.
 */
export function rotateDeliveries(store: Store): void {
  const file = store.path(DELIVERIES_FILE);
  if ((ifPresent(() => statSync(file).size) ?? 0) <= MAX_DELIVERY_BYTES) return;
  const lines = (store.readText(EARLIER_FILE) ?? '').split('\n').filter((line) => line.trim() !== '');
  const parsed = lines.map((line) => Line.safeParse(fieldsIn(line)).data);
  const deliveries = byTime(parsed.flatMap((delivery) => delivery ?? []));
  const latest = [
    ...groupBy(deliveries.toReversed(), ({ lessonId, agent }) => `${lessonId} ${agent}`).values(),
  ].flatMap((group) =>
    [...groupBy(group, ({ conversationId }) => conversationId).values()]
      .slice(0, CONVERSATIONS_KEPT)
      .map(([last]) => last),
  );
  const kept = new Set(latest);
  // A line that is no delivery may be a person's.
  const carried = lines.filter((_, index) => !parsed[index] || kept.has(parsed[index]));
  if (carried.length > 0) whenFree(() => appendFileSync(file, `\n${carried.join('\n')}\n`), 'full');
  store.move(DELIVERIES_FILE, EARLIER_FILE);
}
