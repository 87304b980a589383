import { parentPort } from 'node:worker_threads';
import { settle } from '../../base';
import { openProject } from '../../store';
import { takeGroups, type WorkerData, type WorkerMessage } from './digest-pool';

function send(message: WorkerMessage): void {
  parentPort?.postMessage(message);
}

async function main(data: WorkerData): Promise<void> {
  const project = openProject(data.project);
  await takeGroups(project, data, {}, (done) => send({ ...done, problems: project.store.problems }));
}

parentPort?.on('message', (data: WorkerData) => void settle(() => main(data)).then((outcome) => send({ outcome })));
