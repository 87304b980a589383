import { join } from 'node:path';
import { ROOT } from './scratch';

/** The environment of a process that meets a fault at one of its writes: `kill 7`, `ENOSPC 7`, or `count Infinity`. */
export function withFault(env, fault) {
  const preload = JSON.stringify(join(ROOT, 'test/support/at-write.cjs'));
  return { ...env, FORGE_TEST_FAULT: fault, NODE_OPTIONS: `--require ${preload}` };
}
