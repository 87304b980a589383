import * as z from 'zod';

/** The results of running a proposal's scripts on their fixtures. */
export const ScriptTest = z.object({
  hash: z.string(),
  at: z.string(),
  results: z.array(z.object({ script: z.string(), failures: z.array(z.string()) })),
});
export type ScriptTest = z.infer<typeof ScriptTest>;
