import * as z from 'zod';
import { codeBlock, inlineCode, inlineText, sum, unique } from '../base';
import { maskSecrets, type Project } from '../store';
import { currentSprintId } from './batch';
import { diffBodyOf, unifiedDiff } from './diffs';
import { bestFirst, failedGate, frictionIdsOf, isQuestion, recurrenceOf, targetOf } from './facts';
import type { Proposal } from './proposal';
import { readProposals } from './records';

const FOLDER = 'enhancement-proposals';
const INDEX = 'proposals/batches.json';
const Index = z.array(z.object({ sprintId: z.string(), openedAt: z.iso.datetime() }));

/** A proposal in the queue's own format. */
export interface QueueShape {
  op: Proposal['op'];
  target_path: string;
  diff_body: string;
  rationale: string;
  sourceFrictionIds: string[];
  recurrence_count: number;
  recurrence_task_ids: string[];
}

/**
 * Writes the sprint's batch for people and tools outside the editor: its markdown, its JSON, its rejections and its
 * event. An empty batch leaves only the event. The caller holds the store's lock.
 */
export function writeBatch(project: Project, all: readonly Proposal[] = readProposals(project)): void {
  const sprintId = currentSprintId(project);
  const members = bestFirst(all).filter(
    (proposal) =>
      proposal.category !== 'connection' && (proposal.sprintId === sprintId || proposal.status === 'pending'),
  );
  const openedAt = openBatch(project, sprintId);
  const name = `phase2-${compactTime(openedAt)}`;
  const drops = members.filter((proposal) => proposal.status === 'dropped');
  const kept = members.filter((proposal) => proposal.status !== 'dropped');
  const save = (file: string, value: unknown): void =>
    project.store.writeIfChanged(file, `${JSON.stringify(value, null, 2)}\n`);
  if (members.length > 0) {
    project.store.writeIfChanged(`${FOLDER}/${name}.md`, renderBatch(sprintId, kept, drops.length, name));
    save(`${FOLDER}/${name}.json`, kept.map(toRecord));
    save(`${FOLDER}/${name}-rejections.json`, drops.map(toRejection));
  }
  const event = eventOf(members, sprintId, openedAt);
  save(`events/enhancement/${event.eventId}.json`, event);
}

export function queueShapeOf(proposal: Proposal): QueueShape {
  const recurrence = recurrenceOf(proposal);
  return {
    op: proposal.op,
    target_path: targetOf(proposal).path,
    diff_body: maskSecrets(diffBodyOf(proposal)),
    rationale: proposal.rationale,
    sourceFrictionIds: frictionIdsOf(proposal),
    recurrence_count: recurrence.count,
    recurrence_task_ids: recurrence.taskIds,
  };
}

/** Such as `20260504T093000Z`. */
export function compactTime(timestamp: string): string {
  return timestamp.replace(/[-:]|\.\d+/g, '');
}

/** When a sprint's batch was opened. Its files are named after that second, so no two batches share one. */
function openBatch(project: Project, sprintId: string): string {
  const batches = project.store.tryReadJson(INDEX, Index) ?? [];
  const known = batches.find((batch) => batch.sprintId === sprintId);
  if (known) return known.openedAt;
  const time = Math.max(project.now().getTime(), ...batches.map((batch) => Date.parse(batch.openedAt) + 1000));
  const openedAt = new Date(time).toISOString();
  project.store.writeJson(INDEX, [...batches, { sprintId, openedAt }]);
  return openedAt;
}

function toRecord(proposal: Proposal): object {
  const { id, createdAt, sprintId } = proposal;
  return { proposalId: id, ...queueShapeOf(proposal), generated_at: createdAt, sprintId };
}

function toRejection(proposal: Proposal): object {
  const gate = failedGate(proposal);
  return { proposal: toRecord(proposal), ...gate?.figures, reason: proposal.reason, detail: gate?.detail };
}

function renderBatch(sprintId: string, kept: Proposal[], drops: number, name: string): string {
  const sections = kept.flatMap((proposal, index) => [
    `## ${index + 1}. ${inlineText(proposal.title)}`,
    `${inlineCode(proposal.op)} on ${inlineCode(targetOf(proposal).path)}, ${proposal.status}. ${inlineText(proposal.rationale)}`,
    ...(isQuestion(proposal) ? [] : [codeBlock(maskSecrets(proposal.changes.map(unifiedDiff).join('')), 'diff')]),
  ]);
  const dropped = drops > 0 ? [`Dropped (${drops}): see [the rejections](${name}-rejections.json).`] : [];
  return `${[`# Proposals (${inlineText(sprintId)})`, ...dropped, ...sections].join('\n\n')}\n`;
}

function eventOf(members: Proposal[], sprintId: string, openedAt: string): { eventId: string; [key: string]: unknown } {
  const having = (status: Proposal['status']): number => sum(members.map((each) => Number(each.status === status)));
  const endedAt = [openedAt, ...members.map((each) => each.decidedAt ?? each.createdAt)].sort().at(-1) ?? openedAt;
  return {
    eventId: `${compactTime(openedAt)}_enhancement_post-sprint`,
    taskId: 'enhancement',
    sprintId: 'enhancement',
    role: 'enhancement-agent',
    action: 'enhancement-completed',
    phase: 'post-sprint',
    startTimestamp: openedAt,
    endTimestamp: endedAt,
    durationMinutes: Math.round((Date.parse(endedAt) - Date.parse(openedAt)) / 60_000),
    model: members.some((each) => each.judged) ? 'analyst' : 'rules',
    provider: 'forge',
    notes: JSON.stringify({
      phase: 2,
      sprint: sprintId,
      frictionCount: unique(members.flatMap(frictionIdsOf)).length,
      queuedCount: members.filter((each) => each.source === 'queue').length,
      pending: having('pending'),
      applied: having('applied'),
      rejected: having('rejected'),
      dropped: having('dropped'),
    }),
  };
}
