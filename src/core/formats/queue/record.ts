import * as z from 'zod';
import { sha256, unique } from '../../base';
import { normalisePath } from '../../guidance';
import {
  diffBodyOf,
  effectOf,
  frictionIdsOf,
  recurrenceOf,
  targetOf,
  type HandedIn,
  type Proposal,
  type ProposalDraft,
} from '../../proposals';
import { maskSecrets } from '../../store';
import { Op, effectNamed } from './records';

const Names = z.array(z.union([z.string(), z.number().transform(String)]));

/** One record of a queue file. Other keys, such as a delete candidate's window, are allowed and kept. */
export const QueueRecord = z.looseObject({
  op: Op.nullish(),
  target_path: z.string().trim().min(1, 'it is empty'),
  diff_body: z.string(),
  rationale: z.string().nullish(),
  sourceFrictionIds: Names.nullish(),
  recurrence_count: z
    .union([z.number(), z.string().transform(Number)])
    .pipe(z.number().int().min(1))
    .nullish(),
  recurrence_task_ids: Names.nullish(),
});

export type QueueRecord = z.infer<typeof QueueRecord>;

export function handedIn(record: QueueRecord): HandedIn {
  // Records from before there were three operations could only insert.
  const op = record.op ?? 'insert_skill';
  const path = normalisePath(record.target_path);
  return {
    key: `${op}|${path}|${sha256(record.diff_body)}`,
    effect: effectNamed(op),
    path,
    body: record.diff_body,
    rationale: record.rationale ?? '',
    frictionIds: unique(record.sourceFrictionIds ?? []),
    recurrence: record.recurrence_count ?? undefined,
    taskIds: record.recurrence_task_ids ?? undefined,
    notes: record.op ? [] : ['The record names no `op`, so it was read as `insert_skill`.'],
  };
}

/** What specification 001 calls the change, be it a skill, a rule or a connection. */
export function opOf(draft: ProposalDraft): Op {
  return Op.enum[effectOf(draft)];
}

/** A proposal in the queue's own format. */
interface QueueShape {
  op: Op;
  target_path: string;
  diff_body: string;
  rationale: string;
  sourceFrictionIds: string[];
  recurrence_count: number;
  recurrence_task_ids: string[];
}

export function queueShapeOf(proposal: Proposal): QueueShape {
  const recurrence = recurrenceOf(proposal);
  return {
    op: opOf(proposal),
    target_path: targetOf(proposal).path,
    diff_body: maskSecrets(diffBodyOf(proposal)),
    rationale: proposal.rationale,
    sourceFrictionIds: frictionIdsOf(proposal),
    recurrence_count: recurrence.count,
    recurrence_task_ids: recurrence.taskIds,
  };
}
