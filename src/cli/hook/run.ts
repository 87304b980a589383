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
  parseHookInput,
  programPath,
  replyTo,
  replyToUnread,
  type HookAnswer,
  type HookInput,
  type HookPlace,
} from '../../core/app';

export interface HookOptions {
  repo?: string;
  store?: string;
  agent?: string;
  entry?: string;
}

/** Answers the hook call on stdin. It never throws: a failure says nothing, and is logged for `status`. */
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
  let text = '';
  let input: HookInput | undefined;
  let answer: HookAnswer | undefined;
  try {
    text = readInput();
    input = parseHookInput(text, options.agent);
    place = placeOf(options, input.cwd);
    const call = { at, entry: options.entry ?? options.agent ?? '', input };
    admitHook(place, call);
    if (input.kind === 'end') startRescan(place, report);
    else answer = answerHook(place, call);
  } catch (error) {
    report(error);
  }
  try {
    const reply = input ? replyTo(input, answer) : replyToUnread(text, options.agent);
    if (reply) writeSync(1, reply);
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
