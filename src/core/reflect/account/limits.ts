import { byTime, distinct, duration, groupBy, sum } from '../../base';
import { eventRef } from '../../learn';
import type { Conversation } from '../../observe';
import type { EpisodeFriction } from './account';
import { millisecondsOf } from './reading';

/** A time when a limit held the work up. */
interface Stop {
  kind: string;
  ref: string | undefined;
  startedAt: string;
  /** When the agent next did something. Absent when it never did. */
  endedAt: string | undefined;
  /** Somebody had to ask it to go on. */
  resumed: boolean;
}

/**
 * The provider's limits that stopped the agent, one roadblock for each kind. They have no lesson and no advice, since
 * nothing in the project caused them.
 */
export function limitRoadblocks(conversations: readonly Conversation[]): EpisodeFriction[] {
  return [...groupBy(stopsIn(conversations), ({ kind }) => kind)].map(([kind, stops]) => {
    const label = `Hit the model provider's ${kind} limit`;
    const lostMs = sum(stops.map(({ startedAt, endedAt = startedAt }) => millisecondsOf({ startedAt, endedAt })));
    const cure = stops.some(({ resumed }) => resumed) ? 'waiting, then resuming the work' : 'waiting for a retry';
    return {
      kind: 'failure',
      label,
      text: lostMs > 0 ? `${label}, and the work stood still for ${duration(lostMs)}` : label,
      count: stops.length,
      ref: stops[0]?.ref,
      resolution: stops.at(-1)?.endedAt && cure,
      lostMs,
    };
  });
}

/** Refusals with nothing done between them are one stop. The work may go on in another of the conversations. */
function stopsIn(conversations: readonly Conversation[]): Stop[] {
  const limits = byTime(conversations.flatMap((source) => (source.limits ?? []).map((each) => ({ ...each, source }))));
  if (limits.length === 0) return [];
  const events = byTime(conversations.flatMap((conversation) => conversation.events));
  const stops = limits.map(({ at, kind, subagent, source }): Stop => {
    const later = events.filter((event) => event.at > at && (!event.subagent || event.subagent === subagent));
    const next = later.findIndex(({ type }) => type === 'call' || type === 'reply');
    const before = source.events.findLast((event) => event.at <= at);
    return {
      kind,
      ref: before && eventRef(source.id, before.id),
      startedAt: at,
      endedAt: later[next]?.at,
      resumed: next > 0 && later.slice(0, next).some(({ type }) => type === 'prompt' || type === 'task'),
    };
  });
  return distinct(stops, ({ endedAt = '' }) => endedAt);
}
