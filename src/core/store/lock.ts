// proper-lockfile is not used: it knows only a lock's age, and so takes the lock of a holder whose thread is busy.
import { AsyncLocalStorage } from 'node:async_hooks';
import { mkdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ForgeError, deleteTree, errorCode, ifPresent, listFolder, mayBeInUse, removeIfEmpty, whenFree } from '../base';
import { holderName, livenessOf, type Liveness } from './holder';

/** A lock that names no holder is taken over when it has not been refreshed for this long. */
export const STALE_LOCK_MS = 10_000;
/** How long a lock may go without being refreshed, by what is known of its holder. */
const GRACE_MS: Record<Liveness, number> = { alive: Infinity, process: 600_000, elsewhere: 60_000, dead: -Infinity };
const REFRESH_MS = 1000;
const PATIENCE_MS = 120_000;
/** How often a holder tries again, a refresh apart, to give up a lock whose folder another program has open. */
const LATE_RELEASES = 60;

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
  let refresh: NodeJS.Timeout | undefined;
  try {
    signal?.throwIfAborted();
    if (!take(path, holder)) await waitToTake(path, holder, signal);
    refresh = setInterval(() => refreshLock(path), REFRESH_MS).unref();
    return await held.run(new Set([...mine, path]), work);
  } finally {
    clearInterval(refresh);
    giveUp(path, holder);
  }
}

async function waitToTake(path: string, holder: string, signal?: AbortSignal): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  for (let wait = 5; !take(path, holder); wait = Math.min(wait * 1.5, 100)) {
    if (Date.now() > deadline) {
      const message = `Another Forge process has held ${path} for two minutes. Try again when it ends.`;
      throw new ForgeError('store_busy', message);
    }
    await sleep(wait * (0.5 + Math.random()));
    signal?.throwIfAborted();
  }
}

function take(path: string, holder: string): boolean {
  try {
    whenFree(() => mkdirSync(path), 'full');
  } catch (error) {
    if (errorCode(error) !== 'EEXIST') throw error;
    clearIfAbandoned(path);
    return false;
  }
  // Until the holder's name is in it, the folder can be cleared and made again by another.
  ifPresent(() => whenFree(() => mkdirSync(join(path, holder)), 'full'));
  if (holdersOf(path).join() === holder) return true;
  release(path, holder);
  return false;
}

function clearIfAbandoned(path: string): void {
  const holders = holdersOf(path);
  const age = Date.now() - (ifPresent(() => whenFree(() => statSync(path).mtimeMs, 'full')) ?? Date.now());
  if (holders.length === 0 && age > STALE_LOCK_MS) removeIfEmpty(path, 'full');
  for (const holder of holders) if (age > GRACE_MS[livenessOf(holder)]) release(path, holder);
}

/** Does nothing when the lock is no longer that holder's. */
function release(path: string, holder: string): void {
  if (!holdersOf(path).includes(holder)) return;
  deleteTree(join(path, holder), 'full');
  removeIfEmpty(path, 'full');
}

/** Never fails the work. A lock that stayed would keep others out for as long as this process lives. */
function giveUp(path: string, holder: string, triesLeft = LATE_RELEASES): void {
  try {
    release(path, holder);
  } catch (error) {
    if (mayBeInUse(error) && triesLeft > 0) setTimeout(giveUp, REFRESH_MS, path, holder, triesLeft - 1).unref();
  }
}

function holdersOf(path: string): string[] {
  return whenFree(() => listFolder(path), 'full').map(({ name }) => name);
}

function refreshLock(path: string): void {
  try {
    utimesSync(path, new Date(), new Date());
  } catch {
    // A lock that cannot be refreshed is taken over in the end, which is no reason to fail the work.
  }
}
