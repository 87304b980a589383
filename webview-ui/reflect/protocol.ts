import * as z from 'zod';
import { Draft, type CitedText, type Session } from '../../src/core/app';

export interface ReflectState extends Session {
  draft: Draft;
  /** What the episode cost, in words. */
  cost: string[];
  highlights: CitedText[];
  hasAnalyst: boolean;
}

export const FromReflect = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['draft', 'submit']), draft: Draft }),
  z.object({ type: z.enum(['skip', 'refine', 'reopen', 'open-proposal', 'analyse-mutations']) }),
  z.object({ type: z.literal('open-file'), file: z.string() }),
]);
export type FromReflect = z.infer<typeof FromReflect>;
