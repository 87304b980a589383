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
import { fingerprintOf, isAsWritten, maskSecrets, type Store } from '../../store';
import { opOf, queueShapeOf } from './record';

const FOLDER = 'enhancement-proposals';
/** The batches whose files are kept. They only show what the records hold, and an edited one stays. */
export const MAX_BATCHES = 20;
const INDEX = 'proposals/batches.json';
const Batch = z.object({
  sprintId: z.string(),
  openedAt: z.iso.datetime(),
  /** The fingerprint of each of its files, as Forge last wrote it. */
  written: z.record(z.string(), z.string()).optional(),
});
type Batch = z.infer<typeof Batch>;

/**
 * Writes the sprint's batch for people and tools outside the editor: its markdown, its JSON, its rejections and its
 * event. An empty batch leaves only the event. The caller holds the store's lock.
 */
export function writeBatch(store: Store, all: readonly Proposal[], sprintId: string, now: string): void {
  const members = bestFirst(all).filter(
    (proposal) =>
      proposal.category !== 'connection' && (proposal.sprintId === sprintId || proposal.status === 'pending'),
  );
  const batches = store.tryReadJson(INDEX, z.array(Batch)) ?? [];
  const batch = batches.find((each) => each.sprintId === sprintId) ?? openBatch(store, batches, sprintId, now);
  const { openedAt } = batch;
  const name = `phase2-${compactTime(openedAt)}`;
  const drops = members.filter((proposal) => proposal.status === 'dropped');
  const kept = members.filter((proposal) => proposal.status !== 'dropped');
  const save = (file: string, content: string | object): void => {
    const text = typeof content === 'string' ? content : jsonOf(content);
    store.writeIfChanged(file, text);
    batch.written = { ...batch.written, [file]: fingerprintOf(text) };
  };
  if (members.length > 0) {
    save(`${FOLDER}/${name}.md`, renderBatch(sprintId, kept, drops.length, name));
    save(`${FOLDER}/${name}.json`, kept.map(toRecord));
    save(`${FOLDER}/${name}-rejections.json`, drops.map(toRejection));
  }
  const event = eventOf(members, sprintId, openedAt);
  save(`events/enhancement/${event.eventId}.json`, event);
  store.writeIfChanged(INDEX, jsonOf(batches));
}

/** Such as `20260504T093000Z`. */
export function compactTime(timestamp: string): string {
  return timestamp.replace(/[-:]|\.\d+/g, '');
}

/** Adds a batch to the index. Its files are named after the second of its opening, so no two batches share one. */
function openBatch(store: Store, batches: Batch[], sprintId: string, now: string): Batch {
  const time = Math.max(Date.parse(now), ...batches.map((batch) => Date.parse(batch.openedAt) + 1000));
  const opened = { sprintId, openedAt: new Date(time).toISOString() };
  batches.push(opened);
  for (const old of batches.slice(0, -MAX_BATCHES)) {
    for (const [name, fingerprint] of Object.entries(old.written ?? {})) {
      const text = store.tolerate(name, () => store.readText(name));
      if (text !== undefined && isAsWritten(text, [fingerprint])) store.remove(name);
    }
    delete old.written;
  }
  store.writeJson(INDEX, batches);
  return opened;
}

function jsonOf(value: object): string {
  return `${JSON.stringify(value, null, 2)}\n`;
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
