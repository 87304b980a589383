import { Worker } from 'node:worker_threads';
import { programPath } from './bundles';
import { ForgeError } from './errors';

const IDLE_MS = 60_000;

/** One job's line to its thread. */
export interface Line<Sent, Received, Result> {
  post(message: Sent): void;
  listen(listener: (message: Received) => void): void;
  /** Ends the job, and frees the thread for the next. */
  finish(result: Result): void;
}

/** Threads that run one built program. They start when needed and end when idle. */
export class WorkerPool<Sent, Received> {
  private readonly workers = new Set<Worker>();
  private readonly idle = new Map<Worker, NodeJS.Timeout>();
  private readonly waiting: ((worker: Worker) => void)[] = [];
  private growth: NodeJS.Timeout | undefined;
  private disposed = false;

  /** A job waits `patienceMs` for a busy thread before another is started. */
  constructor(
    private readonly program: string,
    private readonly size: number,
    private readonly patienceMs = 0,
  ) {}

  /** Lends a thread to a job until it finishes. A thread that fails fails its job, and is replaced. */
  async run<Result>(job: (line: Line<Sent, Received, Result>) => void): Promise<Result> {
    const worker = await this.borrow();
    try {
      return await new Promise<Result>((finish, reject) => {
        const fail = (error: unknown): void => {
          this.retire(worker);
          reject(error);
        };
        worker.on('error', fail);
        worker.on('exit', () =>
          fail(this.disposed ? cancelled() : new ForgeError('failed', "Forge's worker stopped.")),
        );
        job({
          post: (message) => worker.postMessage(message),
          listen: (listener) => worker.on('message', listener),
          finish,
        });
      });
    } finally {
      for (const event of ['message', 'error', 'exit']) worker.removeAllListeners(event);
      // An error with no listener would be thrown in this thread.
      worker.on('error', () => this.retire(worker));
      this.giveBack(worker);
    }
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.growth);
    for (const worker of this.workers) this.retire(worker);
  }

  private async borrow(): Promise<Worker> {
    if (this.disposed) throw cancelled();
    const [rested] = this.idle.keys();
    if (!rested && this.workers.size < (this.patienceMs > 0 ? 1 : this.size)) return this.start();
    if (!rested) {
      this.growSoon();
      return new Promise((resolve) => this.waiting.push(resolve));
    }
    clearTimeout(this.idle.get(rested));
    this.idle.delete(rested);
    return rested;
  }

  private growSoon(): void {
    this.growth ??= setTimeout(() => {
      this.growth = undefined;
      if (this.workers.size < this.size) this.waiting.shift()?.(this.start());
      if (this.workers.size < this.size && this.waiting.length > 0) this.growSoon();
    }, this.patienceMs);
  }

  private giveBack(worker: Worker): void {
    if (this.disposed) return;
    const next = this.waiting.shift();
    if (next) next(this.workers.has(worker) ? worker : this.start());
    else if (this.workers.has(worker))
      this.idle.set(
        worker,
        setTimeout(() => this.retire(worker), IDLE_MS),
      );
  }

  private start(): Worker {
    const worker = new Worker(programPath(this.program), { execArgv: [] });
    this.workers.add(worker);
    return worker;
  }

  private retire(worker: Worker): void {
    clearTimeout(this.idle.get(worker));
    this.idle.delete(worker);
    this.workers.delete(worker);
    void worker.terminate();
  }
}

export function cancelled(): ForgeError {
  return new ForgeError('cancelled', 'Cancelled.');
}
