import * as z from 'zod';
import type { Answer } from '../../analyst';
import type { Context } from '../context';

/** Asks a question that holds nothing of the project, to show whether the chosen provider answers. */
export async function tryAnalyst(context: Context): Promise<Answer<unknown>> {
  const answer = await context.analyst?.()?.ask({
    purpose: 'connection test',
    instructions: 'This is a test of the connection. Quote the name of the tool in the evidence.',
    evidence: 'The smith put the tongs back on their hook.',
    schema: z.object({ quotation: z.string() }),
    quotations: ({ quotation }) => [quotation],
  });
  return answer ?? { ok: false, note: 'The analyst is off.' };
}
