import { setImmediate as nextTurn } from 'node:timers/promises';

/** How a long job reports to, and is stopped by, whoever started it. */
export interface Work {
  signal?: AbortSignal;
  /** A short phrase such as "Reading conversations (12 of 98)". */
  progress?(message: string): void;
}

/** Call between the steps of a long loop: it lets a cancellation arrive and a held lock be refreshed. */
export async function checkpoint(work: Work): Promise<void> {
  await nextTurn();
  work.signal?.throwIfAborted();
}
