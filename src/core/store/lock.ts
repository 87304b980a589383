import { AsyncLocalStorage } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { ForgeError, errorCode } from './errors';

/** A holder refreshes its lock every second; one left this long belongs to a process that died. */
export const STALE_LOCK_MS = 10_000;
const PATIENCE_MS = 120_000;

const held = new AsyncLocalStorage<ReadonlySet<string>>();

/** Runs `work` while no other thread or process holds the lock at `path`. A holder may take its own lock again. */
export async function withLock<T>(path: string, work: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
  const mine = held.getStore() ?? new Set<string>();
  if (mine.has(path)) return work();
  const release = await acquire(path, signal);
  try {
    return await held.run(new Set([...mine, path]), work);
  } finally {
    // Releasing fails only when the lock was already taken over, and then there is nothing left to release.
    await release().catch(() => undefined);
  }
}

async function acquire(path: string, signal?: AbortSignal): Promise<() => Promise<void>> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let wait = 5; Date.now() < deadline; wait = Math.min(wait * 1.5, 100)) {
    signal?.throwIfAborted();
    try {
      // Every write is atomic, so losing a lock after a long suspension is no reason to crash, as the default would.
      const onCompromised = (): void => undefined;
      return await lock(path, {
        lockfilePath: path,
        realpath: false,
        stale: STALE_LOCK_MS,
        update: 1000,
        onCompromised,
      });
    } catch (error) {
      if (errorCode(error) !== 'ELOCKED') throw error;
    }
    await sleep(wait * (0.5 + Math.random()));
  }
  throw new ForgeError('store-busy', `Another Forge process has held ${path} for two minutes. Try again when it ends.`);
}
