import { basename } from 'node:path';
import { unique } from '../../base';
import {
  enqueue,
  handedIn,
  markDrained,
  parseQueue,
  readUndrained,
  type QueueFile,
  type QueueRecord,
} from '../../formats';
import { frictionsOf } from '../../learn';
import { QUEUED, failedGate, type Inputs, type Proposal } from '../../proposals';
import type { Project } from '../../store';
import type { Context } from '../context';
import { publish } from '../publish';
import { loadClues } from '../scan/clues';
import { inputsOf } from './inputs';
import { currentSprintId, submitProposals } from './submit';

/** Queues the records in a text and runs the gates. `file` names the text in messages. Approves nothing. */
export async function proposeFromText(
  { project }: Context,
  { text, file }: { text: string; file: string },
): Promise<{ proposals: Proposal[]; isUnreadable: boolean }> {
  const { records, problems } = parseQueue(text, file);
  problems.forEach((problem) => project.store.report(problem));
  const drained = await drainQueue(project);
  const proposals = await proposeRecords(project, records, basename(file, '.json'));
  for (const failure of proposals.map(failedGate)) {
    if (failure?.gate === 'input') project.store.report({ file, message: failure.detail });
  }
  if (drained.length + proposals.length > 0) await publish(project);
  return { proposals, isUnreadable: problems.length > 0 && records.length === 0 };
}

/** Appends records to the sprint's queue as a new file, and runs the gates. Duplicates give one proposal. */
export async function proposeRecords(project: Project, records: QueueRecord[], curator: string): Promise<Proposal[]> {
  if (records.length === 0) return [];
  const file = await project.store.withLock(() =>
    enqueue(project.store, records, { curator, sprintId: currentSprintId(project), now: project.now().toISOString() }),
  );
  return drainQueue(project, [file]);
}

/** Runs the gates on the queue files that are new. */
export async function drainQueue(
  project: Project,
  files = readUndrained(project.store, project.root),
): Promise<Proposal[]> {
  const inputs = inputsOf(project);
  inputs.queue = await queueOf(project, files);
  if (inputs.queue.records.length === 0) return [];
  const proposals = await submitProposals(project, [(await QUEUED.draft(inputs)) ?? []].flat());
  await project.store.withLock(() => markDrained(project.store, project.root, files));
  return unique(proposals);
}

/** Every conversation's clues are loaded only when a record cites friction. */
export async function queueOf(project: Project, files: readonly QueueFile[]): Promise<Inputs['queue']> {
  const records = files.flatMap((file) => file.records).map(handedIn);
  const clues = records.some(({ frictionIds }) => frictionIds.length > 0) ? await loadClues(project) : [];
  const frictions = clues.flatMap((each) =>
    frictionsOf(each).map((friction) => ({ ...friction, episodeId: each.conversation.id })),
  );
  return { records, frictions };
}
