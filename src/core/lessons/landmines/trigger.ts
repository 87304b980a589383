import { z } from 'zod';

/** A shape of call that makes the mistake. Its words are those of `features.ts`, such as `npm run test` or `flag:-A`. */
export const Attempt = z.object({
  /** One command has all of these. */
  has: z.array(z.string()),
  /** And none of these, which are signs of the fix. */
  lacks: z.array(z.string()),
});
export type Attempt = z.infer<typeof Attempt>;

/** How to recognise a landmine in a call. */
export const Trigger = z.object({
  /** The keys of its causes, as `diagnose` gives them. */
  causes: z.array(z.string()).default([]),
  /** The commands and tools in which it could be made, whether rightly or wrongly called. */
  subjects: z.array(z.string()).default([]),
  /** Empty when nothing in a call foretells the failure. */
  attempts: z.array(Attempt).default([]),
});
export type Trigger = z.infer<typeof Trigger>;
