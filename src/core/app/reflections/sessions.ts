// The state of a reflection between its stages, and what a person has entered in its form.
import { logName } from '../../formats';
import { Account, Draft, Session } from '../../reflect';
import { maskSecrets, type Project } from '../../store';

/** The file has the account under the key `review`. */
const StoredSession = Session.omit({ account: true }).extend({ review: Account });

export function withEpisodeLock<T>({ store }: Project, episodeId: string, work: () => T | Promise<T>): Promise<T> {
  return store.withLock(work, `reflect-${episodeId}`);
}

export function readSession({ store }: Project, episodeId: string): Session | undefined {
  const stored = store.tryReadJson(logName(episodeId, 'reflection.json'), StoredSession);
  if (!stored) return undefined;
  const { review: account, ...rest } = stored;
  return { account, ...rest };
}

export function saveSession({ store }: Project, { account, ...rest }: Session): void {
  store.writeJson(logName(account.episodeId, 'reflection.json'), { review: account, ...rest });
}

/** Throws when the draft is malformed, since going on would overwrite what someone typed. */
export function readDraft({ store }: Project, episodeId: string): Draft | undefined {
  return store.readJson(logName(episodeId, 'draft.json'), Draft);
}

/** Saves what a person has entered so far, with its secrets masked, and gives what was saved. */
export function saveDraft({ store }: Project, episodeId: string, draft: Draft): Draft {
  const masked = Draft.parse(
    JSON.parse(JSON.stringify(draft), (_key, value: unknown) =>
      typeof value === 'string' ? maskSecrets(value) : value,
    ),
  );
  store.writeJson(logName(episodeId, 'draft.json'), masked);
  return masked;
}
