import { z } from 'zod';
import type { Conversation } from '../observe/transcripts/conversation';

export const SkillUse = z.array(z.object({ name: z.string() }));
export type SkillUse = z.infer<typeof SkillUse>;

export function findSkillUse(conversation: Conversation): SkillUse {
  return conversation.events.flatMap(() => []);
}
