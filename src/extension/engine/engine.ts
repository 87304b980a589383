import { WorkerPool, cancelled, settle, unwrap, type Problem, type Work } from '../../core/app';
import type { FromWorker, Request, ToWorker } from './messages';

/** Enough for a scan and a reflection to run while the views stay live. */
const MAX_WORKERS = 3;
/** Starting a worker takes longer than most reads, so a read waits this long for a busy one first. */
const PATIENCE_MS = 150;

export interface EngineHost {
  askModel(request: Request, prompt: string, signal: AbortSignal): Promise<string>;
  reportProblems(problems: Problem[]): void;
}

/** Runs operations on worker threads. */
export class Engine {
  private readonly pool = new WorkerPool<ToWorker, FromWorker>('engine', MAX_WORKERS, PATIENCE_MS);

  constructor(private readonly host: EngineHost) {}

  async run(request: Request, work: Work): Promise<unknown> {
    const over = new AbortController();
    const questions = new Map<number, AbortController>();
    const job = this.pool.run<Extract<FromWorker, { type: 'done' }>>(({ post, listen, finish }) => {
      if (work.signal?.aborted) throw cancelled();
      listen((message) => {
        if (message.type === 'done') {
          over.abort();
          finish(message);
        } else if (message.type === 'progress') work.progress?.(message.message);
        else if (message.type === 'model-cancel') questions.get(message.id)?.abort();
        else {
          const question = new AbortController();
          questions.set(message.id, question);
          void settle(() => this.host.askModel(request, message.prompt, question.signal)).then((outcome) =>
            post({ type: 'model-answer', id: message.id, outcome }),
          );
        }
      });
      work.signal?.addEventListener('abort', () => post({ type: 'cancel' }), { signal: over.signal });
      post({ type: 'run', request });
    });
    const { outcome, problems } = await job.finally(() => over.abort());
    this.host.reportProblems(problems);
    return unwrap(outcome);
  }

  dispose(): void {
    this.pool.dispose();
  }
}
