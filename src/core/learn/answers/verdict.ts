// What is kept of an item that passed its check.
import * as z from 'zod';
import { Evidence } from '../evidence';
import { Lesson, LessonId } from '../lesson';
import { Cause } from './exhibit';

/** It holds the model's words and what they are about. Counts are left to each scan. */
const Wording = Lesson.pick({
  id: true,
  aliases: true,
  title: true,
  rule: true,
  scope: true,
  unproposed: true,
  doubt: true,
}).extend({
  verdict: z.enum(['landmine', 'correction']),
  /** The model thought it a minor matter, so it ranks lower than its conversations would have it. */
  isSlight: z.boolean().optional(),
  /** The mined lessons that it covers whole, whose later evidence is its own too. */
  follows: z.array(LessonId),
  causes: z.array(Cause),
  said: z.array(Evidence),
  /** Calls in which the commands that it advises worked. */
  worked: z.array(Evidence),
});
export type Wording = z.infer<typeof Wording>;

export const Verdict = z.union([
  Wording,
  z.object({ verdict: z.literal('dismissed'), id: LessonId, reason: z.string() }),
]);
export type Verdict = z.infer<typeof Verdict>;
