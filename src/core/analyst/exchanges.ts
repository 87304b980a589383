import * as z from 'zod';
import { codeBlock, count, day, inlineText } from '../base';
import { DossierKind } from './dossier';

export const MAX_LOGGED_EXCHANGES = 50;

/** What it takes to check the answer to a dossier. Only its kind reads the `key`. */
const Asked = z.object({
  id: z.string(),
  kind: DossierKind,
  subject: z.string().optional(),
  key: z.unknown(),
  shown: z.array(z.string()),
});
export type Asked = z.infer<typeof Asked>;

export const Exchange = z.object({
  at: z.string(),
  purpose: z.string(),
  provider: z.string(),
  /** Exactly what the provider was given. */
  prompt: z.string(),
  dossier: Asked.optional(),
  reply: z.string().optional(),
  tokens: z.number().optional(),
  /** Absent while the answer is awaited, or when Forge ended before it came. */
  outcome: z.string().optional(),
});
export type Exchange = z.infer<typeof Exchange>;

/** The log as a markdown document. */
export function renderExchanges(exchanges: readonly Exchange[], usedToday: number, dailyTokens: number): string {
  const sections = [
    '# What was sent to the analyst',
    `Used today, over all projects: ${count(usedToday, 'token')}, of a budget of ${count(dailyTokens, 'token')}.`,
    exchanges.length === 0
      ? 'Nothing has been sent from this project.'
      : `Newest first. Forge keeps this project's last ${MAX_LOGGED_EXCHANGES} requests.`,
    ...exchanges.flatMap(renderExchange),
  ];
  return `${sections.join('\n\n')}\n`;
}

function renderExchange({ at, purpose, provider, prompt, reply, tokens, outcome }: Exchange): string[] {
  return [
    `## ${day(at)} ${inlineText(at.slice(11, 16))} UTC: ${inlineText(purpose)}`,
    [
      `- Given to: ${inlineText(provider)}`,
      `- Answer: ${inlineText(outcome ?? 'none has come')}`,
      ...(tokens === undefined ? [] : [`- Cost: ${count(tokens, 'token')}`]),
    ].join('\n'),
    '### Request',
    codeBlock(prompt, 'text'),
    ...(reply ? ['### Reply', codeBlock(reply, 'text')] : []),
  ];
}
