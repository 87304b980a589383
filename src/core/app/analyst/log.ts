import { Exchange, MAX_LOGGED_EXCHANGES, MAX_REPLY_CHARACTERS, renderExchanges, type Asked } from '../../analyst';
import { clip } from '../../base';
import { maskSecrets, removeFile, type Project } from '../../store';
import type { Context } from '../context';
import { tokensUsedToday } from './budget';

const FOLDER = 'analyst/log';

type Conclusion = Pick<Exchange, 'reply' | 'tokens' | 'outcome'>;
type Conclude = (conclusion: Conclusion) => Promise<void>;

/** Records a request that is about to be sent, and gives the function that adds how it ended. */
export async function logExchange(
  project: Project,
  request: Pick<Exchange, 'purpose' | 'provider' | 'prompt' | 'dossier'>,
): Promise<Conclude> {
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
  return concluding(project, name, exchange);
}

export function hasExchanges(project: Project): boolean {
  return loggedNames(project).length > 0;
}

/** The latest exchange of a dossier, or of any. */
export function findExchange(
  project: Project,
  id?: string,
): { exchange: Exchange & { dossier: Asked }; conclude: Conclude } | undefined {
  for (const name of loggedNames(project).reverse()) {
    const exchange = project.store.tryReadJson(name, Exchange);
    const dossier = exchange?.dossier;
    if (dossier && (id ?? dossier.id) === dossier.id)
      return { exchange: { ...exchange, dossier }, conclude: concluding(project, name, exchange) };
  }
  return undefined;
}

function concluding({ store }: Project, name: string, exchange: Exchange): Conclude {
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

export function renderAnalystLog({ project }: Context, dailyTokens: number): string {
  return renderExchanges(readExchanges(project), tokensUsedToday(project), dailyTokens);
}

/** The log quotes conversations without saying which, so forgetting any one of them empties it. */
export function clearAnalystLog(project: Project): void {
  for (const name of loggedNames(project)) removeFile(project.store, name);
}

/** Forge counts from one, so a file that a person named after a date is not among these. */
function loggedNames({ store }: Project): string[] {
  return store.list(FOLDER, '.json').filter((name) => /\/0\d{7}\.json$/.test(name));
}
