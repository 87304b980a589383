import * as z from 'zod';
import type { ListedFinding, Task } from '../../src/core/app';

export interface AuditState {
  project: string;
  findings: ListedFinding[];
  tasks: Task[];
}

export const FromAudit = z.discriminatedUnion('type', [
  z.object({ type: z.enum(['repair', 'guard']), id: z.string() }),
  z.object({ type: z.literal('task'), lessonId: z.string(), way: z.enum(['copy', 'chat']) }),
  z.object({ type: z.literal('ask') }),
  z.object({ type: z.literal('refresh') }),
]);
export type FromAudit = z.infer<typeof FromAudit>;
