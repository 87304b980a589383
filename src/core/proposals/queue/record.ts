import { join, posix } from 'node:path';
import * as z from 'zod';
import { ForgeError, inlineCode, listFolder, outlineOf, sha256, unique } from '../../base';
import { maskSecrets, type Project } from '../../store';
import { changedLines } from '../diffs';
import { normaliseText } from '../file-text';
import { joinLike, linesOf } from '../merge';
import { ProposalDraft, type FileChange } from '../proposal';
import { withBlock } from '../rule-placement';
import { allowedTarget, kindOfTarget, normalisePath, readTarget } from '../targets';
import { recurrenceAmong, type KnownFrictions } from './cited';
import { applyHunks, doesNotApply, parseHunks, parseRemoval } from './patch';

const Names = z.array(z.union([z.string(), z.number().transform(String)]));

/** One record of a queue file. Other keys, such as a delete candidate's window, are allowed and kept. */
export const QueueRecord = z.looseObject({
  op: ProposalDraft.shape.op.nullish(),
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

/** Records from before there were three operations could only insert. */
function opOf(record: QueueRecord): ProposalDraft['op'] {
  return record.op ?? 'insert_skill';
}

/** Two records with one key are the same proposal. */
export function keyOf(record: QueueRecord): string {
  return `${opOf(record)}|${normalisePath(record.target_path)}|${sha256(record.diff_body)}`;
}

/** A record that cannot become a change still gives a draft, so that its drop is recorded with the cause. */
export function draftFromRecord(project: Project, record: QueueRecord, known: KnownFrictions): ProposalDraft {
  const op = opOf(record);
  const path = normalisePath(record.target_path);
  const diffBody = maskSecrets(record.diff_body);
  let changes: FileChange[] = [{ path, before: null, after: null }];
  let fault: { code: string; detail: string } | undefined;
  try {
    allowedTarget(project, path, 'rule');
    changes = changesOf(project, op, path, normaliseText(diffBody));
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    fault = { code: error.code, detail: error.message };
  }
  const ids = unique(record.sourceFrictionIds ?? []);
  const recurrence = recurrenceAmong(ids, known);
  const category = categoryOf(op, path, changes);
  const verb = op === 'delete_skill' ? 'Remove' : category === 'new-skill' ? 'Add' : 'Update';
  return {
    op,
    category,
    source: 'queue',
    author: 'agent',
    topic: `queue:${keyOf(record)}`,
    title: `${verb} ${inlineCode(path.endsWith('/SKILL.md') ? posix.basename(posix.dirname(path)) : path)}`,
    rationale: maskSecrets(record.rationale ?? ''),
    changes,
    evidence: ids.flatMap((id) => {
      const friction = known.get(id);
      return friction ? [{ ref: friction.ref, timestamp: friction.timestamp, excerpt: friction.excerpt }] : [];
    }),
    frictions: ids.map((id) => ({ id, episodeId: known.get(id)?.episodeId })),
    notes: [
      ...(record.op ? [] : ['The record names no `op`, so it was read as `insert_skill`.']),
      ...describeUnknown(ids.filter((id) => !known.has(id)).length, ids.length),
    ],
    queued: {
      diffBody,
      recurrence: recurrence?.length ?? record.recurrence_count ?? undefined,
      taskIds: recurrence ?? record.recurrence_task_ids ?? undefined,
      fault,
    },
  };
}

function changesOf(project: Project, op: ProposalDraft['op'], path: string, body: string): FileChange[] {
  const before = readTarget(project, path);
  const hunks = parseHunks(body, path) ?? (op === 'insert_skill' ? undefined : parseRemoval(body, before ?? ''));
  if (op === 'delete_skill') {
    const rest = hunks && before !== null ? applyHunks(before, hunks, path) : '';
    if (rest !== '') return [{ path, before, after: rest }];
    if (kindOfTarget(path) !== 'skill') {
      const message = `Forge does not delete ${path}: it is no skill or persona. Send a diff to take lines out of it.`;
      throw new ForgeError('target_not_allowed', message);
    }
    const companions = before !== null && path.endsWith('/SKILL.md') ? filesBelow(project, posix.dirname(path)) : [];
    return unique([path, ...companions]).map((file) => ({
      path: file,
      before: readTarget(project, file),
      after: null,
    }));
  }
  const isWholeFile = hunks ? /^--- \/dev\/null/m.test(body) : body.startsWith('---\n');
  if (op === 'insert_skill' && before && isWholeFile && before !== body) {
    throw new ForgeError('target_exists', `${path} already exists. Send an update_skill with a diff to change it.`);
  }
  if (hunks) return [{ path, before, after: applyHunks(before ?? '', hunks, path) }];
  if (body.trim() === '') throw doesNotApply(path, 'it is empty');
  if (op === 'update_skill' && !isWholeFile) throw doesNotApply(path, 'it is not a unified diff');
  if (!before || isWholeFile) return [{ path, before, after: body }];
  const lines = linesOf(before);
  const listGoesOn =
    /^[-*] /.test(body) && /^[-*] /.test(lines.at(-1) ?? '') && outlineOf(before).openFrom === undefined;
  const added = listGoesOn ? [...lines, ...linesOf(body)] : withBlock(before, linesOf(body));
  return [{ path, before, after: before.includes(body.trim()) ? before : joinLike(added, before) }];
}

/** By what the change does, so that calling an addition a deletion skips no gate. */
function categoryOf(op: ProposalDraft['op'], path: string, changes: FileChange[]): ProposalDraft['category'] {
  if (kindOfTarget(path) === 'instructions') return 'rule';
  if (op === 'delete_skill' && changes.every((change) => changedLines(change).added.length === 0)) return 'deletion';
  return op === 'insert_skill' && !changes[0]?.before ? 'new-skill' : 'skill-update';
}

/** Links are left out: what they lead to is not the skill's to delete. */
function filesBelow(project: Project, folder: string): string[] {
  if (kindOfTarget(`${folder}/SKILL.md`) !== 'skill' || folder.endsWith('skills')) return [];
  return listFolder(join(project.root, folder)).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    return entry.isDirectory() ? filesBelow(project, path) : entry.isFile() && kindOfTarget(path) ? [path] : [];
  });
}

function describeUnknown(unknown: number, cited: number): string[] {
  if (unknown === 0) return [];
  const which = unknown === cited ? 'the friction that it cites' : `${unknown} of the ${cited} frictions that it cites`;
  return [`Forge has no record of ${which}, so cannot show that evidence.`];
}
