import { z } from 'zod';
import type { Conversation } from '../../observe/transcripts/conversation';
import { Friction } from '../evidence';

export const WorkflowFindings = z.object({ frictions: z.array(Friction) });
export type WorkflowFindings = z.infer<typeof WorkflowFindings>;

export function findWorkflows(conversation: Conversation): WorkflowFindings {
  return { frictions: conversation.events.flatMap(() => []) };
}
