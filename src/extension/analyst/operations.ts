import * as z from 'zod';
import { renderAnalystLog, type Answer } from '../../core/app';
import type { OperationContext } from '../engine/context';
import { analystFor } from './provider';

export function analystLog({ project, settings }: OperationContext): string {
  return renderAnalystLog(project, settings.analyst.dailyTokens);
}

/** Asks a question that holds nothing of the project, to show whether the chosen provider answers. */
export async function tryAnalyst(context: OperationContext): Promise<Answer<unknown>> {
  const answer = await analystFor(context)?.ask({
    purpose: 'connection test',
    instructions: 'This is a test of the connection. Quote the name of the tool in the evidence.',
    evidence: 'The smith put the tongs back on their hook.',
    schema: z.object({ quotation: z.string() }),
    quotations: ({ quotation }) => [quotation],
  });
  return answer ?? { ok: false, note: 'The analyst is off.' };
}
