// proper-lockfile is not used: it knows only a lock's age, and so takes the lock of a holder whose thread is busy.
import { AsyncLocalStorage } from 'node:async_hooks';
import { mkdirSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeError, errorCode, ifPresent, listFolder, removeIfEmpty } from '../base';
import { holderName, livenessOf, type Liveness } from './holder';

/** A lock that names no holder is taken over when it has not been refreshed for this long. */
export const STALE_LOCK_MS = 10_000;
/** How long a lock may go without being refreshed, by what is known of its holder. */
const GRACE_MS: Record<Liveness, number> = { alive: Infinity, process: 600_000, elsewhere: 60_000, dead: -Infinity };
const REFRESH_MS = 1000;
const PATIENCE_MS = 120_000;

const held = new AsyncLocalStorage<ReadonlySet<string>>();

/**
 * Runs `work` while no other thread or process holds the lock at `path`. A holder may take its own lock again.
 * A lock is a folder that holds one empty folder, named after its holder. Nobody removes a folder that is not empty, so
 * neither a holder that lost its lock nor the slower of two that take one over can remove the new holder's.
 */
export async function withLock<T>(path: string, work: () => T | Promise<T>, signal?: AbortSignal): Promise<T> {
  const mine = held.getStore() ?? new Set<string>();
  if (mine.has(path)) return work();
  const holder = holderName();
  const deadline = Date.now() + PATIENCE_MS;
  signal?.throwIfAborted();
  for (let wait = 5; !take(path, holder); wait = Math.min(wait * 1.5, 100)) {
    if (Date.now() > deadline) {
      const message = `Another Forge process has held ${path} for two minutes. Try again when it ends.`;
      throw new ForgeError('store_busy', message);
    }
    await sleep(wait * (0.5 + Math.random()));
    signal?.throwIfAborted();
  }
  const refresh = setInterval(() => quietly(() => utimesSync(path, new Date(), new Date())), REFRESH_MS).unref();
  try {
    return await held.run(new Set([...mine, path]), work);
  } finally {
    clearInterval(refresh);
    quietly(() => release(path, holder));
  }
}

function take(path: string, holder: string): boolean {
  try {
    mkdirSync(path);
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    clearIfAbandoned(path);
    return false;
  }
  // Until the holder's name is in it, the folder can be cleared and made again by another.
  ifPresent(() => mkdirSync(join(path, holder)));
  if (holdersOf(path).join() === holder) return true;
  release(path, holder);
  return false;
}

function clearIfAbandoned(path: string): void {
  const holders = holdersOf(path);
  const age = Date.now() - (ifPresent(() => statSync(path).mtimeMs) ?? Date.now());
  if (holders.length === 0 && age > STALE_LOCK_MS) removeIfEmpty(path);
  for (const holder of holders) if (age > GRACE_MS[livenessOf(holder)]) release(path, holder);
}

/** Does nothing when the lock is no longer that holder's. */
function release(path: string, holder: string): void {
  ifPresent(() => {
    rmSync(join(path, holder), { recursive: true });
    removeIfEmpty(path);
  });
}

function holdersOf(path: string): string[] {
  return listFolder(path).map(({ name }) => name);
}

function quietly(step: () => void): void {
  try {
    step();
  } catch {
    // A lock that cannot be refreshed or released is taken over in the end, which is no reason to fail the work.
  }
}
