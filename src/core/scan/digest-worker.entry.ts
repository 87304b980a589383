import { parentPort, workerData } from 'node:worker_threads';
import { openProject } from '../project/project';
import { describeError, errorCode } from '../store/errors';
import { takeGroups, type WorkerData, type WorkerMessage } from './digest-pool';

function send(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

async function main(data: WorkerData): Promise<void> {
  const project = openProject(data.project);
  await takeGroups(project, data, {}, (done) => send({ ...done, problems: project.store.problems }));
}

main(workerData).catch((error: unknown) =>
  send({ failure: { code: errorCode(error) ?? 'scan-failed', message: describeError(error) } }),
);
