import { parentPort, workerData } from 'node:worker_threads';
import { ForgeError, describeError } from '../../base';
import { openProject } from '../../store';
import { takeGroups, type WorkerData, type WorkerMessage } from './digest-pool';

function send(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

async function main(data: WorkerData): Promise<void> {
  const project = openProject(data.project);
  await takeGroups(project, data, {}, (done) => send({ ...done, problems: project.store.problems }));
}

main(workerData).catch((error: unknown) =>
  send({ failure: { code: error instanceof ForgeError ? error.code : 'failed', message: describeError(error) } }),
);
