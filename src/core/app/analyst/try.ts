import * as z from 'zod';
import { frameDossier, requireQuotation } from '../../analyst';
import type { Context } from '../context';
import { send, type Consulted } from './send';

const EVIDENCE = 'The smith put the tongs back on their hook.';

/** Asks a question that holds nothing of the project, to show whether the chosen provider answers. */
export async function tryAnalyst(context: Context): Promise<Consulted<unknown>> {
  if (!context.analyst) return { ok: false, note: 'The analyst is off.' };
  const questions = 'This is a test of the connection. Quote the three words that end with the name of the tool.';
  const dossier = frameDossier({ questions, shape: z.object({ quote: z.string() }) }, EVIDENCE);
  return send(context, context.analyst, { purpose: 'connection test', dossier }, async ({ quote }) => {
    requireQuotation(String(quote ?? ''), EVIDENCE);
    return { value: quote, outcome: 'correct' };
  });
}
