import * as z from 'zod';
import type { Overview } from '../../src/core/app';

export const FromOverview = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('go'),
    to: z.enum([
      'review',
      'deepen',
      'connect',
      'share',
      'repair',
      'audit',
      'hotspot',
      'landmines',
      'insights',
      'status',
      'trust',
    ]),
    id: z.string().optional(),
  }),
  z.object({ type: z.literal('scan'), withCheckpoints: z.literal(true).optional() }),
  z.object({ type: z.literal('folders') }),
  z.object({ type: z.literal('skip'), offer: z.string() }),
]);
export type FromOverview = z.infer<typeof FromOverview>;

export interface OverviewState {
  project: string;
  isTrusted: boolean;
  isScanning: boolean;
  /** Absent before the first scan. */
  overview?: Overview;
  /** The offers to which the person said Not Now. */
  skipped: string[];
}

/** What each part of the page is given. */
export interface PartProps {
  overview: Overview;
  send(message: FromOverview): void;
}
