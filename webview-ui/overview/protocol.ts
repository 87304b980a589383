import * as z from 'zod';
import type { Overview, Step } from '../../src/core/app';

const STEPS = ['review', 'deepen', 'connect', 'share'] as const;

export const FromOverview = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('go'),
    to: z.enum([...STEPS, 'repair', 'audit', 'hotspot', 'landmines', 'insights', 'status', 'trust']),
    id: z.string().optional(),
  }),
  z.object({ type: z.literal('scan'), withCheckpoints: z.literal(true).optional() }),
  z.object({ type: z.literal('folders') }),
  z.object({ type: z.literal('skip'), step: z.enum(STEPS) }),
]);
export type FromOverview = z.infer<typeof FromOverview>;

export interface OverviewState {
  project: string;
  isTrusted: boolean;
  isScanning: boolean;
  /** Absent before the first scan. */
  overview?: Overview;
  skipped: Step['kind'][];
}

/** What each part of the page is given. */
export interface PartProps {
  overview: Overview;
  send(message: FromOverview): void;
}
