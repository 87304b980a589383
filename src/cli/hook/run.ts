import type * as ChildProcess from 'node:child_process';
import { existsSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import {
  admitHook,
  answerHook,
  claimRescan,
  describeError,
  errorCode,
  locateHook,
  logHookError,
  programPath,
  type HookAnswer,
  type HookPlace,
} from '../../core/app';
import { eventOf, parseInput } from './input';

export interface HookOptions {
  repo?: string;
  store?: string;
  agent?: string;
}

/** Answers the hook call on stdin. It never throws: a failure prints nothing, and is logged for `status`. */
export function runHook(options: HookOptions): void {
  const at = new Date().toISOString();
  let place: HookPlace | undefined;
  const report = (error: unknown): void => {
    try {
      logHookError(place ?? placeOf(options, ''), at, describeError(error));
    } catch {
      // There is nowhere left to say so, and the agent must not be disturbed.
    }
  };
  try {
    const input = parseInput(readInput(), options.agent);
    place = placeOf(options, input.cwd);
    admitHook(place, { at, agent: input.agent, event: input.event });
    if (input.event === 'SessionEnd') startRescan(place, report);
    else print(input.event, answerHook(place, { ...input, at }, eventOf(input, place.root)));
  } catch (error) {
    report(error);
  }
}

function placeOf({ repo, store }: HookOptions, cwd: string): HookPlace {
  return locateHook(repo ?? (cwd && existsSync(cwd) ? cwd : '.'), store, process.env);
}

/** Reads without a stream, which is slow to load. A pipe that the agent left non-blocking is waited for. */
function readInput(): string {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(1 << 16);
    try {
      const length = readSync(0, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    } catch (error) {
      if (errorCode(error) === 'EOF') break;
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 2);
    }
  }
  return Buffer.concat(chunks).toString();
}

function print(hookEventName: string, answer: HookAnswer | undefined): void {
  if (!answer) return;
  const { action, text } = answer;
  const output =
    action === 'tell' ? { additionalContext: text } : { permissionDecision: action, permissionDecisionReason: text };
  writeSync(1, `${JSON.stringify({ hookSpecificOutput: { hookEventName, ...output } })}\n`);
}

/** An agent gives this hook about a second, so the scan runs in a process that outlives it. */
function startRescan({ root, storeRoot }: HookPlace, report: (error: unknown) => void): void {
  if (!claimRescan(storeRoot)) return;
  // Loaded only here, since it takes several milliseconds.
  const { spawn } = createRequire(programPath('cli'))('node:child_process') as typeof ChildProcess;
  spawn(process.execPath, [programPath('cli'), 'after-conversation', '--repo', root, '--store', storeRoot], {
    detached: true,
    stdio: 'ignore',
    windowsHide: true,
  })
    .on('error', report)
    .unref();
}
