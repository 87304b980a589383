// Conversations that end together share one scan. Hooks load this and take no lock, so the claim is an empty file.
import { mkdirSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deleteFile, errorCode, whenFree } from '../../base';
import { SCAN_FILE } from '../../store';

const CLAIM = 'cache/rescan';
/** A claimed scan starts or gives up within this time, so an older claim is that of a process that was killed. */
const ABANDONED_MS = 150_000;

/** Whether the caller is to start a scan. It is not while another waits to begin, nor before the user's first. */
export function claimRescan(storeRoot: string): boolean {
  if (!statSync(join(storeRoot, SCAN_FILE), { throwIfNoEntry: false })) return false;
  const file = join(storeRoot, CLAIM);
  const claimed = statSync(file, { throwIfNoEntry: false });
  if (claimed && Math.abs(Date.now() - claimed.mtimeMs) > ABANDONED_MS) deleteFile(file);
  mkdirSync(dirname(file), { recursive: true });
  try {
    whenFree(() => writeFileSync(file, '', { flag: 'wx' }));
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}

export function releaseRescan(storeRoot: string): void {
  deleteFile(join(storeRoot, CLAIM), 'full');
}
