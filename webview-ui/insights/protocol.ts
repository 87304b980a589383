import * as z from 'zod';
import type { Evidence, Friction, Scorecard } from '../../src/core/app';

export interface InsightsState {
  project: string;
  conversations: number;
  unit: 'day' | 'week';
  periods: { start: string; conversations: number; counts: [kind: Friction['kind'], count: number][] }[];
  /** The period whose evidence is open. */
  opened: { start: string; total: number; evidence: Evidence[] } | undefined;
  costliest: Bar[];
  hotspots: Bar[];
  scorecards: Scorecard[];
  /** One sentence, once the user has asked for a replay. */
  replay: string | undefined;
}

export interface Bar {
  id: string;
  label: string;
  value: number;
  detail: string;
}

export const FromInsights = z.discriminatedUnion('type', [
  z.object({ type: z.literal('period'), start: z.string() }),
  z.object({ type: z.literal('hotspot'), id: z.string() }),
  z.object({ type: z.literal('reword'), lessonId: z.string() }),
  z.object({ type: z.literal('guard'), lessonId: z.string() }),
  z.object({ type: z.literal('replay') }),
]);
export type FromInsights = z.infer<typeof FromInsights>;
