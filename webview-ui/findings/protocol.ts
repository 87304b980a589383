import * as z from 'zod';
import type { Outgoing } from '../../src/core/app';

export interface FindingsState {
  outgoing: Outgoing;
  paragraphs: string[];
  /** What the files hold beside the causes. The commands' names follow it. */
  rest: string;
  hasNews: boolean;
}

export const FromFindings = z.discriminatedUnion('type', [
  z.object({ type: z.literal('share'), shownHash: z.string() }),
  z.object({ type: z.enum(['fetch', 'withdraw']) }),
]);
export type FromFindings = z.infer<typeof FromFindings>;
