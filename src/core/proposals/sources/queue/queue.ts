import { posix } from 'node:path';
import { ForgeError, count, groupBy, inlineCode, outlineOf, unique } from '../../../base';
import {
  filesBelow,
  joinLike,
  kindOfTarget,
  linesOf,
  normaliseText,
  readForDeletion,
  readTarget,
  type ReportedFriction,
} from '../../../guidance';
import type { Evidence } from '../../../learn';
import { maskSecrets } from '../../../store';
import { changedLines } from '../../diffs';
import type { HandedIn } from '../../inputs';
import type { Effect, FileChange, ProposalDraft } from '../../proposal';
import { withBlock } from '../../placement/lines';
import { allowedTarget } from '../../targets';
import type { ScanSource } from '../source';
import { applyHunks, doesNotApply, parseHunks, parseRemoval } from './patch';

/** The frictions that a record can cite, by id. Only one that Forge saw itself has an episode. */
type Citable = ReadonlyMap<string, Evidence & { episodeId?: string }>;

export const QUEUED: ScanSource = {
  draft({ tree, queue, reported }) {
    const known: Citable = new Map<string, Evidence>([
      ...queue.frictions.flatMap((each) => [each.id, each.ref].map((key) => [key, each] as const)),
      ...reported.frictions.map((each) => [each.id, { ...each, excerpt: each.excerpt || each.summary }] as const),
    ]);
    return [...groupBy(queue.records, ({ key }) => key).values()].flatMap(([first, ...copies]) => {
      if (!first) return [];
      const draft = draftFromRecord(tree.root, first, known, recurrenceAmong(first.frictionIds, reported.frictions));
      const note = `${count(copies.length, 'identical record')} followed it in the queue and counted for nothing.`;
      return copies.length > 0 ? { ...draft, notes: [...(draft.notes ?? []), note] } : draft;
    });
  },
};

/** A record that cannot become a change still gives a draft, so that its drop is recorded with the cause. */
function draftFromRecord(root: string, record: HandedIn, known: Citable, recurrence?: string[]): ProposalDraft {
  const { effect, path, frictionIds: ids } = record;
  const diffBody = maskSecrets(record.body);
  let changes: FileChange[] = [{ path, before: null, after: null }];
  let fault: { code: string; detail: string } | undefined;
  try {
    allowedTarget(root, path, 'rule');
    changes = changesOf(root, effect, path, normaliseText(diffBody));
  } catch (error) {
    if (!(error instanceof ForgeError)) throw error;
    fault = { code: error.code, detail: error.message };
  }

  const category = categoryOf(effect, path, changes);
  const verb = effect === 'remove' ? 'Remove' : category === 'new-skill' ? 'Add' : 'Update';
  return {
    effect,
    category,
    source: 'queue',
    author: 'agent',
    topic: `queue:${record.key}`,
    title: `${verb} ${inlineCode(path.endsWith('/SKILL.md') ? posix.basename(posix.dirname(path)) : path)}`,
    rationale: maskSecrets(record.rationale),
    changes,
    evidence: ids.flatMap((id) => {
      const friction = known.get(id);
      return friction ? [{ ref: friction.ref, timestamp: friction.timestamp, excerpt: friction.excerpt }] : [];
    }),
    frictions: ids.map((id) => ({ id, episodeId: known.get(id)?.episodeId })),
    notes: [...record.notes, ...describeUnknown(ids.filter((id) => !known.has(id)).length, ids.length)],
    queued: {
      diffBody,
      recurrence: recurrence?.length ?? record.recurrence,
      taskIds: recurrence ?? record.taskIds,
      fault,
    },
  };
}

function changesOf(root: string, effect: Effect, path: string, body: string): FileChange[] {
  const before = readTarget(root, path);
  const hunks = parseHunks(body, path) ?? (effect === 'add' ? undefined : parseRemoval(body, before ?? ''));
  if (effect === 'remove') {
    const rest = hunks && before !== null ? applyHunks(before, hunks, path) : '';
    if (rest !== '') return [{ path, before, after: rest }];
    if (kindOfTarget(path) !== 'skill') {
      const message = `Forge does not delete ${path}: it is no skill or persona. Send a diff to take lines out of it.`;
      throw new ForgeError('target_not_allowed', message);
    }
    const companions = before !== null && path.endsWith('/SKILL.md') ? companionsIn(root, posix.dirname(path)) : [];
    return unique([path, ...companions]).map((file) => ({
      path: file,
      before: readForDeletion(root, file),
      after: null,
    }));
  }
  const isWholeFile = hunks ? /^--- \/dev\/null/m.test(body) : body.startsWith('---\n');
  if (effect === 'add' && before && isWholeFile && before !== body) {
    throw new ForgeError('target_exists', `${path} already exists. Send an update_skill with a diff to change it.`);
  }
  if (hunks) return [{ path, before, after: applyHunks(before ?? '', hunks, path) }];
  if (body.trim() === '') throw doesNotApply(path, 'it is empty');
  if (effect === 'change' && !isWholeFile) throw doesNotApply(path, 'it is not a unified diff');
  if (!before || isWholeFile) return [{ path, before, after: body }];
  const lines = linesOf(before);
  const listGoesOn =
    /^[-*] /.test(body) && /^[-*] /.test(lines.at(-1) ?? '') && outlineOf(before).openFrom === undefined;
  const added = listGoesOn ? [...lines, ...linesOf(body)] : withBlock(before, linesOf(body));
  return [{ path, before, after: before.includes(body.trim()) ? before : joinLike(added, before) }];
}

/** By what the change does, so that calling an addition a deletion skips no gate. */
function categoryOf(effect: Effect, path: string, changes: FileChange[]): ProposalDraft['category'] {
  if (kindOfTarget(path) === 'instructions') return 'rule';
  if (kindOfTarget(path) === 'lesson') return 'share';
  if (effect === 'remove' && changes.every((change) => changedLines(change).added.length === 0)) return 'deletion';
  return effect === 'add' && !changes[0]?.before ? 'new-skill' : 'skill-update';
}

/** Links are left out, since what they lead to is not the skill's to delete, and so are folders of other skills. */
function companionsIn(root: string, folder: string): string[] {
  if (folder.endsWith('skills')) return [];
  return filesBelow(root, folder).flatMap(({ path, isFile }) =>
    isFile && kindOfTarget(path) && !path.includes('skills/', folder.length) ? path : [],
  );
}

/**
 * The tasks in which the first cited event's kind of trouble met the same skill, from its own task onwards.
 * Undefined when no cited event names both a skill and a task.
 */
function recurrenceAmong(cited: readonly string[], reported: readonly ReportedFriction[]): string[] | undefined {
  const origin = cited
    .map((id) => reported.findLast((each) => each.id === id))
    .find((each) => each?.skill && each.taskId);
  if (!origin?.taskId) return undefined;
  const alike = reported.filter(({ subkind, skill }) => subkind === origin.subkind && skill === origin.skill);
  const tasks = unique(alike.flatMap(({ taskId }) => taskId ?? []));
  return tasks.slice(tasks.indexOf(origin.taskId));
}

function describeUnknown(unknown: number, cited: number): string[] {
  if (unknown === 0) return [];
  const which = unknown === cited ? 'the friction that it cites' : `${unknown} of the ${cited} frictions that it cites`;
  return [`Forge has no record of ${which}, so cannot show that evidence.`];
}
