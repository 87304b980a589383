import type * as ChildProcess from 'node:child_process';
import { existsSync, readSync, writeSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import {
  ForgeError,
  describeError,
  errorCode,
  forgeHome,
  locate,
  logCall,
  logHookError,
  programPath,
  recordedStorePath,
  storeStanding,
  type HookLogPlace,
} from '../../core/app';
import { parseInput, type HookInput } from './input';
import { replyTo } from './reply';

export interface HookOptions {
  repo?: string;
  store?: string;
  agent?: string;
}

type Place = HookLogPlace & { root: string };

/** Answers the hook call on stdin. It never throws: a failure prints nothing, and is logged for `status`. */
export function runHook(options: HookOptions): void {
  const at = new Date().toISOString();
  let place: Place | undefined;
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
    logCall(place, { at, agent: input.agent, event: input.event });
    if (storeStanding(place.storeRoot) === 'newer') {
      throw new ForgeError(
        'read_only_store',
        `The store at ${place.storeRoot} was written by a newer Forge. Update Forge.`,
      );
    }
    if (input.event === 'SessionEnd') startRescan(place, report);
    else print(replyTo(input, place, at));
  } catch (error) {
    report(error);
  }
}

function placeOf({ repo, store }: HookOptions, cwd: HookInput['cwd']): Place {
  const location = locate(repo ?? (cwd && existsSync(cwd) ? cwd : '.'));
  return {
    root: location.root,
    projectKey: location.key,
    homeRoot: forgeHome(process.env),
    storeRoot: store ? resolve(store) : recordedStorePath(location, process.env),
  };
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

function print(reply: object | undefined): void {
  if (reply) writeSync(1, `${JSON.stringify(reply)}\n`);
}

/** An agent gives this hook about a second, so the scan runs in a process that outlives it. */
function startRescan({ root, storeRoot }: Place, report: (error: unknown) => void): void {
  if (!existsSync(join(storeRoot, 'scan.json'))) return;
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
