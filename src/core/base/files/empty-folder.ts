import { rmdirSync } from 'node:fs';
import { errorCode } from '../errors';
import { whenFree, type Patience } from './in-use';

/** Removes a folder that holds nothing, and gives whether it did. */
export function removeIfEmpty(folder: string, patience?: Patience): boolean {
  try {
    whenFree(() => rmdirSync(folder), patience);
    return true;
  } catch (error) {
    if (['ENOENT', 'ENOTDIR', 'ENOTEMPTY', 'EEXIST'].includes(errorCode(error) ?? '')) return false;
    throw error;
  }
}
