import { spawnSync } from 'node:child_process';

/** The words that run a command with no network but loopback. None, after the warning, where the system cannot. */
export function offlinePrefix(warning) {
  const flags = process.getuid?.() === 0 ? '-n' : '-rn';
  const prefix = ['unshare', flags, 'sh', '-c', 'ip link set lo up && exec "$@"', 'sh'];
  if (spawnSync(prefix[0], [...prefix.slice(1), 'true']).status === 0) return prefix;
  console.warn(warning);
  return [];
}
