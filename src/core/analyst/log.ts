import * as z from 'zod';
import { clip, codeBlock, count, day, inlineText } from '../base';
import { maskSecrets, removeFile, type Project } from '../store';
import { MAX_REPLY_CHARACTERS } from './analyst';
import { tokensUsedToday } from './budget';

const FOLDER = 'analyst/log';
export const MAX_LOGGED_EXCHANGES = 50;

const Exchange = z.object({
  at: z.string(),
  purpose: z.string(),
  provider: z.string(),
  /** Exactly what the provider was given. */
  prompt: z.string(),
  reply: z.string().optional(),
  tokens: z.number().optional(),
  /** Absent while the answer is awaited, or when Forge ended before it came. */
  outcome: z.string().optional(),
});
export type Exchange = z.infer<typeof Exchange>;
type Conclusion = Pick<Exchange, 'reply' | 'tokens' | 'outcome'>;

/** Records a request that is about to be sent, and gives the function that adds how it ended. */
export async function logExchange(
  project: Project,
  request: Pick<Exchange, 'purpose' | 'provider' | 'prompt'>,
): Promise<(conclusion: Conclusion) => Promise<void>> {
  const { store } = project;
  const exchange = { at: project.now().toISOString(), ...request };
  const name = await store.withLock(() => {
    const earlier = loggedNames(project);
    const number = Number(earlier.at(-1)?.replace(/\D/g, '') ?? 0) + 1;
    const next = `${FOLDER}/${String(number).padStart(8, '0')}.json`;
    store.writeJson(next, exchange);
    earlier.slice(0, 1 - MAX_LOGGED_EXCHANGES).forEach((old) => store.remove(old));
    return next;
  }, 'analyst-log');

  return (conclusion) =>
    store.withLock(() => {
      const reply = conclusion.reply && clip(maskSecrets(conclusion.reply), MAX_REPLY_CHARACTERS);
      if (store.exists(name)) store.writeJson(name, { ...exchange, ...conclusion, reply });
    }, 'analyst-log');
}

/** Newest first. */
export function readExchanges(project: Project): Exchange[] {
  const names = project.store.list(FOLDER, '.json').reverse();
  return names.flatMap((name) => project.store.tryReadJson(name, Exchange) ?? []);
}

/** The log quotes conversations without saying which, so forgetting any one of them empties it. */
export function clearAnalystLog(project: Project): void {
  for (const name of loggedNames(project)) removeFile(project.store, name);
}

/** Forge counts from one, so a file that a person named after a date is not among these. */
function loggedNames({ store }: Project): string[] {
  return store.list(FOLDER, '.json').filter((name) => /\/0\d{7}\.json$/.test(name));
}

/** The log as a markdown document. */
export function renderAnalystLog(project: Project, dailyTokens: number): string {
  const exchanges = readExchanges(project);
  const sections = [
    '# What was sent to the analyst',
    `Used today, over all projects: ${count(tokensUsedToday(project), 'token')}, of a budget of ${count(dailyTokens, 'token')}.`,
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
      `- Provider: ${inlineText(provider)}`,
      `- Answer: ${inlineText(outcome ?? 'none has come')}`,
      ...(tokens === undefined ? [] : [`- Cost: ${count(tokens, 'token')}`]),
    ].join('\n'),
    '### Request',
    codeBlock(prompt, 'text'),
    ...(reply ? ['### Reply', codeBlock(reply, 'text')] : []),
  ];
}
