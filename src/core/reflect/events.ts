import * as z from 'zod';
import { shortHash } from '../base';
import type { Project } from '../store';
import { logName } from './layout';

/** A line of an episode's `events.jsonl`, which for an imported cycle also holds the events of the work itself. */
export const CycleEvent = z.looseObject({
  event_type: z.string(),
  phase: z.string().default(''),
  skill: z.string().default(''),
  initiative_id: z.string().optional(),
  started_at: z.string().default(''),
  message: z.string().nullish(),
  cost_usd: z.number().nullish(),
  tokens_in: z.number().nullish(),
  tokens_out: z.number().nullish(),
  cache_read_tokens: z.number().nullish(),
  metadata: z.record(z.string(), z.unknown()).nullish(),
});
export type CycleEvent = z.infer<typeof CycleEvent>;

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

export function readEvents({ store }: Project, episodeId: string): CycleEvent[] {
  return store.readLines(logName(episodeId, 'events.jsonl'), CycleEvent);
}

export function emitEvents(project: Project, episodeId: string, events: readonly ReflectorEvent[]): void {
  const name = logName(episodeId, 'events.jsonl');
  const now = project.now();
  const position = project.store.readText(name)?.length ?? 0;
  project.store.appendLines(
    name,
    events.map((event, index) => ({
      event_id: `EV_${now.getTime().toString(36)}_${shortHash(episodeId, `${position} ${index}`).slice(0, 8)}`,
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
}

/** An imported cycle's id ends in its initiative's. Any other episode is its own initiative. */
export function initiativeOf(episodeId: string): string {
  return /INIT-.*/.exec(episodeId)?.[0] ?? episodeId;
}
