import { z } from 'zod';
import type { Conversation } from '../../observe/transcripts/conversation';
import { Friction } from '../evidence';

export const CorrectionFindings = z.object({ frictions: z.array(Friction) });
export type CorrectionFindings = z.infer<typeof CorrectionFindings>;

export function findCorrections(conversation: Conversation): CorrectionFindings {
  return { frictions: conversation.events.flatMap(() => []) };
}
