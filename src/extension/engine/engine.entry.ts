// The worker thread on which all core code runs, so that the extension host is never blocked.
import { parentPort } from 'node:worker_threads';
import { openProject, settle, unwrap, type Project, type Settled } from '../../core/app';
import { analystFor } from '../analyst/provider';
import type { OperationContext } from './context';
import type { FromWorker, Request, ToWorker } from './messages';
import { OPERATIONS, type OperationName } from './operations';

let cancellation = new AbortController();
let lastQuestionId = 0;
const openQuestions = new Map<number, (outcome: Settled<string>) => void>();

parentPort?.on('message', (message: ToWorker) => {
  if (message.type === 'run') void run(message.request);
  else if (message.type === 'cancel') cancellation.abort();
  else openQuestions.get(message.id)?.(message.outcome);
});

function post(message: FromWorker): void {
  parentPort?.postMessage(message);
}

async function run({ operation, input, settings, ...place }: Request): Promise<void> {
  cancellation = new AbortController();
  let project: Project | undefined;
  const outcome = await settle(async () => {
    project = openProject({
      ...place,
      env: process.env,
      storePath: settings.storePath || undefined,
      contextBudget: settings.contextBudget,
    });
    const work = { signal: cancellation.signal, progress: (message: string) => post({ type: 'progress', message }) };
    const handler = OPERATIONS[operation as OperationName] as (context: OperationContext, input: unknown) => unknown;
    const context: OperationContext = { project, work, settings, askEditorModel };
    return handler({ ...context, analyst: analystFor(context) }, input);
  });
  post({ type: 'done', outcome, problems: project?.store.problems ?? [] });
}

async function askEditorModel(prompt: string, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted();
  const id = (lastQuestionId += 1);
  try {
    const outcome = await new Promise<Settled<string>>((resolve, reject) => {
      openQuestions.set(id, resolve);
      signal.addEventListener('abort', () => reject(signal.reason), { once: true });
      post({ type: 'model-question', id, prompt });
    });
    return unwrap(outcome);
  } finally {
    openQuestions.delete(id);
    post({ type: 'model-cancel', id });
  }
}
