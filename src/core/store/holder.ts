import { randomUUID } from 'node:crypto';
import { readFileSync, readlinkSync } from 'node:fs';
import { hostname } from 'node:os';
import { errorCode, shortHash } from '../base';

/**
 * What the system says of a lock's holder. `process`: its process number is in use, though the thread may have ended
 * or the number passed to another program. `elsewhere`: it is on another machine or in another container.
 */
export type Liveness = 'alive' | 'dead' | 'process' | 'elsewhere';

const UNKNOWN = '0';

/** A name for one holding of a lock by this thread, from which others can tell whether the thread still runs. */
export function holderName(): string {
  const [, pid = process.pid, thread = UNKNOWN] = /^(\d+)\/task\/(\d+)$/.exec(link('/proc/thread-self')) ?? [];
  return [machine(), pid, thread, startOf(String(pid), thread) ?? UNKNOWN, randomUUID().slice(0, 8)].join('-');
}

export function livenessOf(name: string): Liveness {
  const [place, pid = '', thread = '', start] = name.split('-');
  if (place !== machine()) return 'elsewhere';
  const started = start === UNKNOWN ? undefined : startOf(pid, thread);
  if (started !== undefined) return started === start ? 'alive' : 'dead';
  try {
    process.kill(Number(pid), 0);
    return start === UNKNOWN ? 'process' : 'dead';
  } catch (error) {
    // The system may hide the threads of another user's process.
    return errorCode(error) === 'EPERM' ? 'process' : 'dead';
  }
}

/** Process numbers mean something only on one machine, and there only in one container. */
function machine(): string {
  return shortHash(hostname(), link('/proc/self/ns/pid'));
}

/** When a running thread started, which tells it from a later one with its number. Only Linux says. */
function startOf(pid: string, thread: string): string | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/task/${thread}/stat`, 'utf8');
    // The fields after the program's name: first the state, which is Z for one that has ended, and twentieth the start.
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return fields[0] === 'Z' ? undefined : fields[19];
  } catch {
    return undefined;
  }
}

function link(path: string): string {
  try {
    return readlinkSync(path);
  } catch {
    return '';
  }
}
