import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, rmSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import test from 'node:test';
import { Worker } from 'node:worker_threads';
import { buildSync } from 'esbuild';
import { withLock } from '../../../src/core/store/lock';
import { ROOT, scratchFolder } from '../../support/scratch';

const bundle = join(scratchFolder(), 'lock.cjs');
buildSync({ entryPoints: [join(ROOT, 'src/core/store/lock.ts')], outfile: bundle, bundle: true, platform: 'node' });

/** Takes the lock, says so, and then never lets its thread rest. */
const busyHolder = (lock, announce) => `require(${JSON.stringify(bundle)}).withLock(${JSON.stringify(lock)}, () => {
  ${announce};
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
})`;
const canTake = (lock, patience) => withLock(lock, () => true, AbortSignal.timeout(patience)).catch(() => false);
const age = (lock, seconds) => utimesSync(lock, Date.now() / 1000 - seconds, Date.now() / 1000 - seconds);

test('a busy process keeps its lock, and loses it as soon as it is dead', async (context) => {
  const lock = join(scratchFolder(), 'scan');
  const holder = spawn(process.execPath, ['-e', busyHolder(lock, "require('fs').writeSync(1, 'held')")]);
  context.after(() => holder.kill('SIGKILL'));
  await once(holder.stdout, 'data');
  age(lock, 300);
  assert.equal(await canTake(lock, 500), false);
  age(lock, 0);
  holder.kill('SIGKILL');
  assert.equal(await canTake(lock, 5000), true);
  assert.equal(existsSync(lock), false);
});

test(
  'the lock of a thread that was ended is free while its process lives',
  { skip: process.platform !== 'linux' && 'only Linux says whether a thread runs' },
  async () => {
    const lock = join(scratchFolder(), 'scan');
    const holder = new Worker(busyHolder(lock, "require('worker_threads').parentPort.postMessage('held')"), {
      eval: true,
      execArgv: [],
    });
    await once(holder, 'message');
    const whileRunning = await canTake(lock, 300);
    await holder.terminate();
    assert.deepEqual([whileRunning, await canTake(lock, 5000)], [false, true]);
  },
);

test('a holder on another machine has a minute', async () => {
  const lock = join(scratchFolder(), 'scan');
  mkdirSync(join(lock, '0123456789ab-7-7-1-cafe'), { recursive: true });
  age(lock, 30);
  assert.equal(await canTake(lock, 300), false);
  age(lock, 61);
  assert.equal(await canTake(lock, 5000), true);
});

test("a holder that lost its lock leaves the new holder's in place", async () => {
  const lock = join(scratchFolder(), 'scan');
  const [endFirst, endSecond] = [new AbortController(), new AbortController()];
  const first = withLock(lock, () => once(endFirst.signal, 'abort'));
  rmSync(lock, { recursive: true });
  const second = withLock(lock, () => once(endSecond.signal, 'abort'));
  const holders = readdirSync(lock);
  endFirst.abort();
  await first;
  assert.deepEqual([readdirSync(lock), await canTake(lock, 300)], [holders, false]);
  endSecond.abort();
  await second;
  assert.equal(existsSync(lock), false);
});
