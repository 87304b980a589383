import * as z from 'zod';
import type { Project } from '../store';
import { DELIVERIES_FILE, type Delivery } from './told';

const Line: z.ZodType<Delivery> = z.object({
  lessonId: z.string(),
  agent: z.string(),
  conversationId: z.string(),
  at: z.string(),
  occasion: z.string(),
});

/** Each time that a hook told an agent a lesson, oldest first. */
export function readDeliveries(project: Project): Delivery[] {
  return project.store.readLines(DELIVERIES_FILE, Line);
}
