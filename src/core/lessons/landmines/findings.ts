import { z } from 'zod';
import type { Conversation } from '../../observe/transcripts/conversation';
import { Friction } from '../evidence';

export const FailureFindings = z.object({ frictions: z.array(Friction) });
export type FailureFindings = z.infer<typeof FailureFindings>;

export function findFailures(conversation: Conversation): FailureFindings {
  return { frictions: conversation.events.flatMap(() => []) };
}
