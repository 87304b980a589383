import * as z from 'zod';
import type { ConversationEvent, FailedCalls } from '../../src/core/app';

export interface ConversationState {
  title: string;
  facts: string[];
  /** The events around the one in focus. */
  events: ConversationEvent[];
  /** The calls that count as failed. */
  failed: FailedCalls['calls'];
  focusId: string | undefined;
  /** How many events lie before and after those shown. */
  earlier: number;
  later: number;
  /** It is somebody else's, and only its findings are known. */
  isPooled?: boolean;
}

export const FromConversation = z.discriminatedUnion('type', [
  z.object({ type: z.literal('focus'), eventId: z.string() }),
  z.object({ type: z.literal('forget') }),
]);
export type FromConversation = z.infer<typeof FromConversation>;
