import * as z from 'zod';

/** A way of calling a program or tool that makes the mistake, in the marks of `shapes.ts`. */
const Attempt = z.object({
  program: z.string(),
  has: z.array(z.string()),
  /** Marks of the fix, any of which clears the call. */
  lacks: z.array(z.string()),
});
export type Attempt = z.infer<typeof Attempt>;

/** How to recognise a landmine in a call. */
export const Trigger = z.object({
  /** The keys of its causes, as `annotate` gives them. */
  causes: z.array(z.string()).default([]),
  /** The commands and tools in which it could be made, whether rightly or wrongly called. `shell` is any command. */
  subjects: z.array(z.string()).default([]),
  /** Empty when nothing in a call foretells the failure. */
  attempts: z.array(Attempt).default([]),
});
export type Trigger = z.infer<typeof Trigger>;
