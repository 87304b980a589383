import { availableParallelism } from 'node:os';
import { WorkerPool, checkpoint, sum, unwrap, type Problem, type Settled, type Work } from '../../base';
import type { Clues } from '../../learn';
import {
  batchSize,
  digestGroup,
  ingestTranscripts,
  withBlobs,
  type Digested,
  type Group,
  type Ingested,
  type Scope,
} from '../../observe';
import type { Project, ProjectOptions } from '../../store';
import { refreshClues } from './clues';

export interface PoolOptions extends Work {
  folders?: string[];
  checkpoints?: boolean;
  /** How many threads work beside this one. By default it follows from the input and the machine. */
  workers?: number;
}

/** What every thread is given. Each takes the next groups by adding to the shared counter. */
export interface Shift {
  scope: Scope;
  groups: Group[];
  next: Int32Array;
}

export interface WorkerData extends Shift {
  project: Omit<ProjectOptions, 'now'>;
}

export interface Done {
  position: number;
  digested: Digested;
  clues?: Clues;
}

export type WorkerMessage = (Done & { problems: Problem[] }) | { outcome: Settled<void> };

/** Below this much for each thread, starting one costs more than it saves. */
const BYTES_PER_THREAD = 16 * 2 ** 20;
/** Each thread holds about 70 MB, and a scan should stay well under 400 MB. */
const MAX_WORKERS = 2;

/** Brings the digests up to date, and mines each changed conversation on the thread that has it in memory. */
export async function ingestAndMine(
  project: Project,
  { workers, ...options }: PoolOptions,
): Promise<Ingested & { fresh: Map<string, Clues> }> {
  const fresh = new Map<string, Clues>();
  const ingested = await ingestTranscripts(project, {
    ...options,
    async digestAll(scope, groups, onDigested) {
      // With the largest first, the threads finish at about the same time.
      const shift = {
        scope,
        groups: groups.toSorted((left, right) => bytesIn(right) - bytesIn(left)),
        next: new Int32Array(new SharedArrayBuffer(4)),
      };
      await runShift(project, shift, workers ?? workersFor(groups), options, ({ position, digested, clues }) => {
        const group = shift.groups[position];
        if (group) onDigested(group, digested);
        if (clues) fresh.set(clues.conversation.id, clues);
      });
    },
  });
  return { ...ingested, fresh };
}

/** One thread's share of a shift. */
export async function takeGroups(
  project: Project,
  { scope, groups, next }: Shift,
  work: Work,
  onDone: (done: Done) => void,
): Promise<void> {
  for (let upcoming; (upcoming = groups[Atomics.load(next, 0)]);) {
    const amount = batchSize(upcoming);
    const first = Atomics.add(next, 0, amount);
    for (const [offset, group] of withBlobs(groups.slice(first, first + amount)).entries()) {
      const { conversation, ...digested } = await digestGroup(project.store, scope, group, work);
      onDone({ position: first + offset, digested, clues: conversation && refreshClues(project, conversation) });
      await checkpoint(work);
    }
  }
}

async function runShift(
  project: Project,
  shift: Shift,
  workers: number,
  work: Work,
  onDone: (done: Done) => void,
): Promise<void> {
  const { root: folder, env, store, gitPath, trusted } = project;
  const workerData: WorkerData = {
    ...shift,
    project: { folder, env: { ...env }, storePath: store.root, gitPath, trusted },
  };
  const pool = new WorkerPool<WorkerData, WorkerMessage>('digest-worker', workers);
  const inWorker = (): Promise<void> =>
    pool
      .run<Settled<void>>(({ post, listen, finish }) => {
        listen((message) => {
          if ('outcome' in message) return finish(message.outcome);
          message.problems.forEach((problem) => store.report(problem));
          onDone(message);
        });
        post(workerData);
      })
      .then(unwrap);
  const threads = [
    ...Array.from({ length: workers }, inWorker),
    takeGroups(project, shift, { signal: work.signal }, onDone),
  ];
  // When one thread fails or is cancelled, the others finish the groups they hold, so nothing writes after the lock is gone.
  const results = await Promise.allSettled(
    threads.map((thread) => thread.finally(() => Atomics.store(shift.next, 0, shift.groups.length))),
  );
  pool.dispose();
  for (const result of results) if (result.status === 'rejected') throw result.reason;
}

function workersFor(groups: Group[]): number {
  const threads = Math.min(
    availableParallelism(),
    groups.length,
    Math.floor(sum(groups.map(bytesIn)) / BYTES_PER_THREAD),
  );
  return Math.max(0, Math.min(threads - 1, MAX_WORKERS));
}

function bytesIn({ files }: Group): number {
  return sum(files.map(({ size }) => size));
}
