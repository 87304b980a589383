import { Worker } from 'node:worker_threads';
import { ForgeError, programPath, settle, unwrap, type Problem, type Work } from '../../core/app';
import type { FromWorker, Request, ToWorker } from './messages';

/** Enough for a scan and a reflection to run while the views stay live. */
const MAX_WORKERS = 3;
/** Starting a worker takes longer than most reads, so a read waits this long for a busy one first. */
const PATIENCE_MS = 150;
const IDLE_MS = 60_000;

export interface EngineHost {
  askModel(request: Request, prompt: string, signal: AbortSignal): Promise<string>;
  reportProblems(problems: Problem[]): void;
}

/** Runs operations on worker threads, which start when needed and end when idle. */
export class Engine {
  private readonly workers = new Set<Worker>();
  private readonly idle = new Map<Worker, NodeJS.Timeout>();
  private readonly waiting: ((worker: Worker) => void)[] = [];
  private growth: NodeJS.Timeout | undefined;
  private disposed = false;

  constructor(private readonly host: EngineHost) {}

  async run(request: Request, work: Work): Promise<unknown> {
    const worker = await this.borrow();
    try {
      if (work.signal?.aborted) throw cancelled();
      const { outcome, problems } = await this.converse(worker, request, work);
      this.host.reportProblems(problems);
      return unwrap(outcome);
    } finally {
      this.giveBack(worker);
    }
  }

  dispose(): void {
    this.disposed = true;
    clearTimeout(this.growth);
    for (const worker of this.workers) this.retire(worker);
  }

  private converse(worker: Worker, request: Request, work: Work): Promise<Extract<FromWorker, { type: 'done' }>> {
    const post = (message: ToWorker): void => worker.postMessage(message);
    const cancel = (): void => post({ type: 'cancel' });
    const questions = new Map<number, AbortController>();
    return new Promise<Extract<FromWorker, { type: 'done' }>>((resolve, reject) => {
      worker.on('error', reject);
      worker.on('exit', () =>
        reject(this.disposed ? cancelled() : new ForgeError('failed', "Forge's worker stopped.")),
      );
      worker.on('message', (message: FromWorker) => {
        if (message.type === 'done') resolve(message);
        else if (message.type === 'progress') work.progress?.(message.message);
        else if (message.type === 'model-cancel') questions.get(message.id)?.abort();
        else {
          const question = new AbortController();
          questions.set(message.id, question);
          void settle(() => this.host.askModel(request, message.prompt, question.signal)).then((outcome) =>
            post({ type: 'model-answer', id: message.id, outcome }),
          );
        }
      });
      work.signal?.addEventListener('abort', cancel);
      post({ type: 'run', request });
    })
      .catch((error: unknown) => {
        this.retire(worker);
        throw error;
      })
      .finally(() => {
        work.signal?.removeEventListener('abort', cancel);
        for (const event of ['message', 'error', 'exit']) worker.removeAllListeners(event);
        // An error with no listener would be thrown in the extension host.
        worker.on('error', () => this.retire(worker));
      });
  }

  private async borrow(): Promise<Worker> {
    if (this.disposed) throw cancelled();
    const [rested] = this.idle.keys();
    if (!rested && this.workers.size === 0) return this.start();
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
      if (this.workers.size < MAX_WORKERS) this.waiting.shift()?.(this.start());
      if (this.workers.size < MAX_WORKERS && this.waiting.length > 0) this.growSoon();
    }, PATIENCE_MS);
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
    const worker = new Worker(programPath('engine'));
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

function cancelled(): ForgeError {
  return new ForgeError('cancelled', 'Cancelled.');
}
