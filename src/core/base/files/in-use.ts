// Windows refuses to replace or remove a file that is open, as it is for a moment in every hook, editor and virus scanner.
import { renameSync, rmSync } from 'node:fs';
import { errorCode, mayBeInUse } from '../errors';

/** How long one step waits. A hook has about a second in all, and takes several steps. */
export const PATIENCE_MS = { brief: 100, full: 2000 };
export type Patience = keyof typeof PATIENCE_MS;

const LONGEST_PAUSE_MS = 100;

/**
 * Repeats a step for as long as its file may be in use, and then throws its last error. The step must be safe to repeat.
 * Only code that no hook runs may ask for `full` patience.
 */
export function whenFree<T>(step: () => T, patience: Patience = 'brief', isPassing = mayBeInUse): T {
  let deadline: number | undefined;
  for (let pause = 2; ; pause = Math.min(pause * 2, LONGEST_PAUSE_MS)) {
    try {
      return step();
    } catch (error) {
      if (!isPassing(error)) throw error;
      const left = (deadline ??= performance.now() + PATIENCE_MS[patience]) - performance.now();
      if (left <= 0) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, Math.min(pause, left));
    }
  }
}

export function renamePath(from: string, to: string, patience?: Patience): void {
  whenFree(() => renameSync(from, to), patience);
}

/** Removes a file, if it is there. */
export function deleteFile(file: string, patience?: Patience): void {
  whenFree(() => rmSync(file, { force: true }), patience);
}

/** Removes a file or a whole folder, if it is there. On Windows a deleted file stays in its folder until it is closed. */
export function deleteTree(path: string, patience?: Patience): void {
  const isPassing = (error: unknown): boolean => mayBeInUse(error) || errorCode(error) === 'ENOTEMPTY';
  whenFree(() => rmSync(path, { recursive: true, force: true }), patience, isPassing);
}

/** Removes a temporary file or folder. */
export function discardScratch(path: string, patience?: Patience): void {
  try {
    deleteTree(path, patience);
  } catch {
    // It stays, as it would after a kill, and must not take the place of the work's own result or failure.
  }
}
