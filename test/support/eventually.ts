import { setTimeout as sleep } from 'node:timers/promises';

/** Runs a check until it stops throwing, and gives its result. After the timeout, its last error fails the test. */
export async function eventually(check, timeout = 60_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(100);
  }
}
