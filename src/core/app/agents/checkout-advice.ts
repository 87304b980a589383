// Hooks load this, so nothing that it imports may load zod.
import type * as ChildProcess from 'node:child_process';
import { mkdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ForgeError, buildId, describeCause, ifPresent, programPath, quickHash, replaceFile } from '../../base';
import { hookHomeFolder, parseAdvice, type Advice, type HookLogPlace } from '../../brief';
import { fileStamp, sharedStamp } from '../../learn';
import { CHANGE_STAMP } from '../../store';

/** Agents end a hook after three seconds, and after ten on Windows. */
const PATIENCE_MS = process.platform === 'win32' ? 8000 : 2500;

/**
 * The advice of a checkout that has shared lessons, and undefined for any other. Worktrees share a store but not those
 * files, so the store's index cannot hold them. Reading them takes the whole command line, which is started only when
 * they or the store have changed.
 */
export function checkoutAdvice(place: HookLogPlace & { root: string }): Advice[] | undefined {
  const { root, storeRoot } = place;
  const files = sharedStamp(root);
  if (files === '') return undefined;
  const stamp = JSON.stringify([buildId(), storeRoot, fileStamp(join(storeRoot, CHANGE_STAMP)), files]);
  const key = `${encodeURIComponent(stamp)}\n`;
  const file = join(hookHomeFolder(place), `advice-${quickHash(root)}.txt`);
  const kept = ifPresent(() => readFileSync(file, 'latin1'));
  const known = kept?.startsWith(key) ? parseAdvice(kept.slice(key.length)) : undefined;
  if (known) return known;

  const index = workOut(root, storeRoot);
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    replaceFile(file, key + index, { flush: false });
  } catch {
    // Where it cannot be kept, each call works it out.
  }
  return parseAdvice(index);
}

function workOut(root: string, storeRoot: string): string {
  // Loaded only here, since it takes several milliseconds.
  const { execFileSync } = createRequire(programPath('cli'))('node:child_process') as typeof ChildProcess;
  try {
    return execFileSync(process.execPath, [programPath('cli'), 'advice-index', '--repo', root, '--store', storeRoot], {
      encoding: 'latin1',
      stdio: ['ignore', 'pipe', 'ignore'],
      timeout: PATIENCE_MS,
      maxBuffer: Infinity,
      windowsHide: true,
    });
  } catch (error) {
    throw new ForgeError('failed', `The shared lessons could not be read: ${describeCause(error)}`, { cause: error });
  }
}
