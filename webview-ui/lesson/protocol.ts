import * as z from 'zod';
import type { Lesson, Scorecard, Task, Wording } from '../../src/core/app';

export interface LessonState {
  lesson: Omit<Lesson, 'sightings' | 'trigger'>;
  /** Short phrases such as "12 conversations" and "on 5 days". */
  facts: string[];
  /** Why it is only a candidate. Undefined when it is sure. */
  doubt: string | undefined;
  /** It is a candidate with no known cure, so its rule only states the problem. */
  needsLine: boolean;
  /** Lines that the person typed for it and that are no longer its rule. */
  earlierWordings: string[];
  /** The conversations that it came up in, newest first. */
  conversations: { ref: string; title: string; at: string; wastedCalls: number }[];
  proposal:
    { id: string; status: 'pending' | 'applied' | 'rejected' | 'dropped'; path: string; isRepair: boolean } | undefined;
  guarded: boolean;
  /** The mistake can be recognised in a call before it runs. */
  canGuard: boolean;
  canShare: boolean;
  /** Why no agent is told an active lesson. */
  untold: Wording['untold'];
  scorecard: Scorecard | undefined;
  task: Task | undefined;
}

export const FromLesson = z.object({
  action: z.enum([
    'resolve',
    'fine-now',
    'dismiss',
    'reopen',
    'release',
    'propose',
    'review',
    'share',
    'guard',
    'reword',
    'copy',
    'confirm',
    'reword-lesson',
    'take-back',
    'drop',
    'copy-task',
    'chat-task',
  ]),
  /** The item of an answer that the page showed, which is to be released or dropped. */
  itemId: z.string().optional(),
});
export type FromLesson = z.infer<typeof FromLesson>;
