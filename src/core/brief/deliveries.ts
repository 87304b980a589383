import * as z from 'zod';
import type { Project } from '../project/project';
import { DELIVERIES_FILE } from './told';

const Delivery = z.object({
  /** The id that the lesson had at the time, which may since have become an alias. */
  lessonId: z.string(),
  agent: z.string(),
  conversationId: z.string(),
  at: z.string(),
  /** `start`, `prompt`, `file`, `failure`, `readded` or `guard`. */
  occasion: z.string(),
});
export type Delivery = z.infer<typeof Delivery>;

/** Each time that a hook told an agent a lesson, oldest first. */
export function readDeliveries(project: Project): Delivery[] {
  return project.store.readLines(DELIVERIES_FILE, Delivery);
}
