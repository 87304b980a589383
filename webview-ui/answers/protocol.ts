import * as z from 'zod';
import type { ListedAnswer } from '../../src/core/app';

export interface AnswersState {
  /** Newest first. */
  answers: ListedAnswer[];
  /** The proposals that await review. */
  pending: number;
}

export const FromAnswers = z.discriminatedUnion('type', [
  z.object({ type: z.literal('drop'), id: z.string() }),
  z.object({ type: z.literal('share'), ids: z.array(z.string()) }),
  z.object({ type: z.literal('run'), command: z.enum(['deepen', 'reviewProposals', 'showAnalystLog']) }),
]);
export type FromAnswers = z.infer<typeof FromAnswers>;
