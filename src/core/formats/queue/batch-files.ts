import { statSync } from 'node:fs';
import * as z from 'zod';
import { codeBlock, inlineCode, inlineText, sum, unique } from '../../base';
import {
  bestFirst,
  failedGate,
  frictionIdsOf,
  isQuestion,
  targetOf,
  unifiedDiff,
  type Proposal,
} from '../../proposals';
import { maskSecrets, type Store } from '../../store';
import { opOf, queueShapeOf } from './record';

const FOLDER = 'enhancement-proposals';
/** The batches whose files are kept. They only show what the records hold. */
export const MAX_BATCHES = 20;
const INDEX = 'proposals/batches.json';
const Index = z.array(z.object({ sprintId: z.string(), openedAt: z.iso.datetime() }));

/**
 * Writes the sprint's batch for people and tools outside the editor: its markdown, its JSON, its rejections and its
 * event. An empty batch leaves only the event. The caller holds the store's lock.
 */
export function writeBatch(store: Store, all: readonly Proposal[], sprintId: string, now: string): void {
  const members = bestFirst(all).filter(
    (proposal) =>
      proposal.category !== 'connection' && (proposal.sprintId === sprintId || proposal.status === 'pending'),
  );
  const openedAt = openBatch(store, sprintId, now);
  const name = `phase2-${compactTime(openedAt)}`;
  const drops = members.filter((proposal) => proposal.status === 'dropped');
  const kept = members.filter((proposal) => proposal.status !== 'dropped');
  const save = (file: string, value: unknown): void =>
    store.writeIfChanged(file, `${JSON.stringify(value, null, 2)}\n`);
  if (members.length > 0) {
    store.writeIfChanged(`${FOLDER}/${name}.md`, renderBatch(sprintId, kept, drops.length, name));
    save(`${FOLDER}/${name}.json`, kept.map(toRecord));
    save(`${FOLDER}/${name}-rejections.json`, drops.map(toRejection));
  }
  const event = eventOf(members, sprintId, openedAt);
  save(`events/enhancement/${event.eventId}.json`, event);
}

/** Such as `20260504T093000Z`. */
export function compactTime(timestamp: string): string {
  return timestamp.replace(/[-:]|\.\d+/g, '');
}

/** When a sprint's batch was opened. Its files are named after that second, so no two batches share one. */
function openBatch(store: Store, sprintId: string, now: string): string {
  const batches = store.tryReadJson(INDEX, Index) ?? [];
  const known = batches.find((batch) => batch.sprintId === sprintId);
  if (known) return known.openedAt;
  const time = Math.max(Date.parse(now), ...batches.map((batch) => Date.parse(batch.openedAt) + 1000));
  const openedAt = new Date(time).toISOString();
  const all = [...batches, { sprintId, openedAt }];
  store.writeJson(INDEX, all);
  removeOldBatches(store, all);
  return openedAt;
}

/** Forge writes a batch's files only until the next is opened, so one that changed later is somebody's and stays. */
function removeOldBatches(store: Store, batches: z.infer<typeof Index>): void {
  batches.slice(0, -MAX_BATCHES).forEach(({ openedAt }, index) => {
    const [stamp, closed] = [compactTime(openedAt), Date.parse(batches[index + 1]?.openedAt ?? '')];
    const names = ['.md', '.json', '-rejections.json'].map((ending) => `${FOLDER}/phase2-${stamp}${ending}`);
    for (const name of [...names, `events/enhancement/${stamp}_enhancement_post-sprint.json`]) {
      if (store.exists(name) && Math.floor(statSync(store.path(name)).mtimeMs) <= closed) store.remove(name);
    }
  });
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
    `${inlineCode(opOf(proposal))} on ${inlineCode(targetOf(proposal).path)}, ${proposal.status}. ${inlineText(proposal.rationale)}`,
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
