import * as z from 'zod';
import { shortHash, unique } from '../../base';
import { CycleEvent } from '../../reflect';
import type { Fields, Store } from '../../store';
import { trimLog } from '../logs';
import { logName } from './layout';

export interface ReflectorEvent {
  name:
    | 'start'
    | 'brain-query'
    | 'self-reflection-complete'
    | 'user-question-emitted'
    | 'user-feedback-captured'
    | 'theme-emitted'
    | 'lint-pass-clean'
    | 'end';
  inputs?: string[];
  outputs?: string[];
  metadata?: Record<string, unknown>;
}

/** Each opening of the form adds about ten events. */
export const MAX_OWN_EVENTS = 200;

export function readEvents(store: Store, episodeId: string): CycleEvent[] {
  return store.readLines(logName(episodeId, 'events.jsonl'), CycleEvent);
}

/** Whether a reflection wrote it. A line that was cut short may have only the start of its `skill`. */
export function isReflectorEvent({ event_id, skill = 'reflector' }: Fields): boolean {
  return /^EV_[0-9a-z]+_[0-9a-f]{8}$/.test(String(event_id)) && 'reflector'.startsWith(String(skill));
}

/** Adds events, and drops the oldest of Forge's own beyond the limit. The caller holds the episode's lock. */
export function emitEvents(store: Store, episodeId: string, now: Date, events: readonly ReflectorEvent[]): void {
  const name = logName(episodeId, 'events.jsonl');
  const text = store.readText(name) ?? '';
  store.appendLines(
    name,
    events.map((event, index) => ({
      event_id: `EV_${now.getTime().toString(36)}_${shortHash(episodeId, `${text.length} ${index}`).slice(0, 8)}`,
      cycle_id: episodeId,
      initiative_id: initiativeOf(episodeId),
      phase: 'reflection',
      skill: 'reflector',
      event_type:
        event.name === 'start' || event.name === 'end' ? event.name : event.name === 'brain-query' ? 'tool_use' : 'log',
      input_refs: event.inputs ?? [],
      output_refs: event.outputs ?? [],
      started_at: now.toISOString(),
      message: `reflector.${event.name}`,
      metadata: event.metadata,
    })),
  );
  // Another system's reflector also logs errors and costs, which are facts of its cycle.
  const isOwn = (fields: Fields): boolean =>
    isReflectorEvent(fields) && fields.event_type !== 'error' && !('cost_usd' in fields);
  trimLog(store, name, MAX_OWN_EVENTS, isOwn);
}

/** An imported cycle's id ends in its initiative's. Any other episode is its own initiative. */
export function initiativeOf(episodeId: string): string {
  return /INIT-.*/.exec(episodeId)?.[0] ?? episodeId;
}

/** Adds the questions that the brain could not answer to `brain-gaps.jsonl`, each once. */
export function logBrainGaps(store: Store, episodeId: string, queries: readonly string[]): void {
  const name = logName(episodeId, 'brain-gaps.jsonl');
  const logged = store.readLines(name, z.object({ query: z.string() })).map(({ query }) => query);
  const fresh = unique(queries).filter((query) => !logged.includes(query));
  store.appendLines(
    name,
    fresh.map((query) => ({ gap_id: gapId(query), query, cycle_id: episodeId })),
  );
}

export function gapId(query: string): string {
  return `GAP-${shortHash(query)}`;
}
