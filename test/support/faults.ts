import fs from 'node:fs';
import { join } from 'node:path';
import { ROOT } from './scratch';

/** The environment of a process that meets a fault at one of its writes: `kill 7`, `ENOSPC 7`, or `count Infinity`. */
export function withFault(env, fault) {
  const preload = JSON.stringify(join(ROOT, 'test/support/at-write.cjs'));
  return { ...env, FORGE_TEST_FAULT: fault, NODE_OPTIONS: `--require ${preload}` };
}

/** Makes one of Node's file calls fail with `code` in this process, for the paths that match, up to `times` times. */
export function refuse(context, call, paths, code, times = Infinity) {
  const original = fs[call];
  let count = 0;
  const { mock } = context.mock.method(fs, call, (path, ...rest) => {
    if (count >= times || !paths.test(String(path))) return original(path, ...rest);
    count += 1;
    throw Object.assign(new Error(code), { code, path });
  });
  return { count: () => count, end: () => mock.restore() };
}

/** Whether a process that `spawnSync` ran killed itself. Windows has no signals: there it ends with 1, and no error. */
export function wasKilled({ signal, status, stderr }) {
  return process.platform === 'win32' ? status === 1 && !/error|could not/i.test(stderr) : signal === 'SIGKILL';
}
