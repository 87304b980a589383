import { sum } from '../../base';
import { heaviestLoad, standingTokensOf } from '../../guidance';
import { parseRef, wasteOf, type Lesson } from '../../learn';
import type { ConversationSummary } from '../../observe';
import type { Inputs } from '../inputs';
import type { FileChange, Proposal } from '../proposal';

/** Where a proposal would have applied, had it been there from the start. */
export interface Backtest {
  conversations: number;
  /** All the conversations that Forge knows. */
  of: number;
  /** Absent when only the conversations are known, and not what the trouble cost there. */
  lost?: { calls: number; milliseconds: number };
  /** The conversations in time order, in at most {@link MAX_MARKS} groups. `ref` opens one in which it applied. */
  marks: { share: number; at: string; ref?: string }[];
}

/** In tokens, for the agent that loads the most at the start of every conversation. */
export interface ContextCost {
  now: number;
  added: number;
  budget: number;
}

export const MAX_MARKS = 100;

/** From a lesson's sightings, or else from the conversations that the proposal cites. Undefined when it has neither. */
export function backtestOf(
  proposal: Proposal,
  lesson: Lesson | undefined,
  conversations: readonly ConversationSummary[],
): Backtest | undefined {
  const sightings = lesson?.sightings ?? [];
  const refs = [
    ...sightings.map(({ conversationId, eventId }) => `${conversationId}#${eventId}`),
    ...(sightings.length > 0 ? [] : proposal.evidence.map((each) => each.ref)),
    ...(sightings.length > 0 ? [] : proposal.frictions.flatMap((each) => each.episodeId ?? [])),
  ];
  const hits = new Map<string, string>();
  for (const ref of refs.toReversed()) {
    const parsed = parseRef(ref);
    if (parsed.kind === 'conversation') hits.set(parsed.conversationId, ref);
  }
  const applied = conversations.filter(({ id }) => hits.has(id)).length;
  if (applied === 0) return undefined;
  const size = Math.ceil(conversations.length / MAX_MARKS);
  const marks = Array.from({ length: Math.ceil(conversations.length / size) }, (_, index) => {
    const group = conversations.slice(index * size, (index + 1) * size);
    const found = group.flatMap(({ id }) => hits.get(id) ?? []);
    return { share: found.length / group.length, at: group[0]?.startedAt ?? '', ref: found[0] };
  });
  const lost = sightings.length > 0 ? wasteOf({ sightings }) : undefined;
  return { conversations: applied, of: conversations.length, lost, marks };
}

export function contextCostOf(
  { instructions, guidance }: Inputs,
  changes: readonly FileChange[],
  budget: number,
): ContextCost {
  const tokensOf = (path: string, text: string | null): number => standingTokensOf(instructions, path, text ?? '');
  const added = sum(changes.map(({ path, before, after }) => tokensOf(path, after) - tokensOf(path, before)));
  return { now: heaviestLoad(instructions, guidance).tokens, added, budget };
}
