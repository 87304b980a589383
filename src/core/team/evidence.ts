// Colleagues' conversations beside this store's own, as the miner and the evidence pages take them.
import { describeCause, hasCode, type Work } from '../base';
import { stepsIn, type FailureClues, type Found } from '../learn';
import { readTombstones, type CallEvent } from '../observe';
import type { Project } from '../store';
import type { TheirConversation } from './incoming';
import { pooledId } from './outgoing';
import { readMember, readPool } from './pool';
import { LOCAL_REFS, personOf } from './refs';
import { withWords } from './words';

const POOLED = /^team-([0-9a-f]{12}-[0-9a-f]{6})-([0-9a-f]{12})$/;

export interface TeamEvidence {
  /** Those that this store does not hold itself. */
  conversations: Found<FailureClues>[];
  /** Who shared each conversation, also one that is held here, by its id. */
  people: Map<string, string>;
  self?: string;
}

export function isPooled(conversationId: string): boolean {
  return POOLED.test(conversationId);
}

/** A conversation counts once, however many hold it, and not at all if it was forgotten here. */
export async function readTeamEvidence(
  project: Project,
  own: readonly Found<FailureClues>[],
  work: Work,
): Promise<TeamEvidence> {
  const { members = [], self } = readPool(project) ?? {};
  const people = new Map<string, string>();
  if (members.length === 0) return { conversations: [], people };
  const held = new Map(own.map(({ conversation }) => [pooledId(conversation.id), conversation.id]));
  const taken = new Set(readTombstones(project.store).map(({ id }) => pooledId(id)));
  const theirs = new Map<string, TheirConversation>();
  for (const { member, commit } of members) {
    const read = await readMember(project, member, commit, work).catch((error: unknown) => {
      if (!hasCode(error, 'malformed_file', 'git_failed', 'git_refused', 'not_found', 'restricted')) throw error;
      project.store.report({ file: LOCAL_REFS + member, message: `${describeCause(error)}. Fetch the findings again` });
    });
    for (const [pooled, conversation] of Object.entries(read?.conversations ?? {})) {
      if (taken.has(pooled)) continue;
      taken.add(pooled);
      const id = held.get(pooled) ?? `team-${member}-${pooled}`;
      people.set(id, personOf(member));
      if (!held.has(pooled)) theirs.set(id, conversation);
    }
  }
  return { conversations: withWords(theirs, own), people, self };
}

/** All that is known of a colleague's conversation: the calls that failed, and those that then worked. */
export async function pooledCalls(
  project: Project,
  id: string,
): Promise<{ agent: string; day: string; calls: CallEvent[] } | undefined> {
  const [, member, pooled = ''] = POOLED.exec(id) ?? [];
  const known = readPool(project)?.members.find((each) => each.member === member);
  const conversation = known && (await readMember(project, known.member, known.commit, {})).conversations[pooled];
  if (!conversation) return undefined;
  const calls = new Map<string, CallEvent>();
  const call = (eventId: string, at: string, input: string, status: 'ok' | 'failed', output: string): void => {
    const said = [calls.get(eventId)?.output, output].filter(Boolean).join('\n');
    calls.set(eventId, {
      id: eventId,
      at,
      type: 'call',
      tool: 'Command',
      action: 'shell',
      input,
      paths: [],
      status,
      output: said,
    });
  };
  for (const { id: eventId, at, failing, line, recovery, outcome } of conversation.failures) {
    call(eventId, at, calls.get(eventId)?.input ?? failing, /failed|hidden/.test(outcome) ? 'failed' : 'ok', line);
    if (recovery) call(recovery.id, at, [...stepsIn(recovery.changes), recovery.working].join('\n'), 'ok', '');
  }
  return { agent: conversation.agent, day: conversation.day, calls: [...calls.values()] };
}
