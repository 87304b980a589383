import * as z from 'zod';
import type { Briefing } from '../../src/core/app';

export const BriefingRequest = z.object({ task: z.string(), files: z.array(z.string()) });

export const BriefingMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('ask'), request: BriefingRequest }),
  z.object({ type: z.literal('open'), id: z.string() }),
  z.object({ type: z.literal('copy') }),
  z.object({ type: z.literal('scan') }),
  z.object({ type: z.literal('review') }),
]);
export type BriefingMessage = z.infer<typeof BriefingMessage>;

export interface BriefingState extends Briefing {
  /** What the Copy button copies. */
  markdown: string;
  scanned: boolean;
}
