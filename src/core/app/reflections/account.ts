import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ForgeError, distinct, ifPresent, readText } from '../../base';
import { journalChoices, logName, readEvents } from '../../formats';
import { readLessons, readModules } from '../../learn';
import {
  LOG_FORMAT,
  conversationsOf,
  parseLog,
  partsOf,
  runGit,
  shippedBetween,
  shippedBy,
  type Episode,
  type ShippedFile,
} from '../../observe';
import { accountOf, type Account, type CitedText } from '../../reflect';
import { maskSecrets, type Project } from '../../store';
import { cluesOf } from '../scan/clues';

const PULL_REQUEST = '.forge/pr-description.md';
const HOUR_MS = 3_600_000;

/** Gathers what the store, git and the checkout hold on an episode, and has it read. */
export async function readAccount(project: Project, episode: Episode): Promise<Account> {
  const { store } = project;
  const hashes = episode.commits.map(({ hash }) => hash);
  const [diff, messages] = await Promise.all([diffOf(project, episode, hashes), commitMessages(project, hashes)]);
  const transcripts = conversationsOf(project, episode).flatMap((conversation) => {
    const clues = cluesOf(project, conversation);
    return clues ? { conversation, clues } : [];
  });
  const parts = partsOf(project, episode);
  const ref = `store:${logName(episode.id, 'events.jsonl')}`;
  const records = {
    episode,
    parts,
    diff,
    messages,
    transcripts,
    cycle: episode.kind === 'imported' ? { events: readEvents(store, episode.id), ref } : undefined,
    pullRequest: pullRequestOf(project, episode),
    choices: distinct(
      [episode, ...parts].flatMap((each) => journalChoices(store, each)),
      ({ choice }) => choice,
    ),
  };
  return accountOf(records, readLessons(project, 'agent'), readModules(project));
}

/** What merged work shipped is the merged diff, in which a line that was written three times counts once. */
function diffOf(project: Project, { merge }: Episode, hashes: readonly string[]): Promise<ShippedFile[]> {
  return merge ? shippedBetween(project, merge.base, merge.hash) : shippedBy(project, hashes);
}

/** The whole messages of the commits that this clone still has, oldest first, each with its hash as the ref. */
async function commitMessages(project: Project, hashes: readonly string[]): Promise<CitedText[]> {
  const input = hashes.filter((hash) => /^[0-9a-f]{40,64}$/.test(hash)).join('\n');
  if (!input || !project.repository) return [];
  try {
    const args = ['log', '-z', LOG_FORMAT, '--encoding=UTF-8', '--no-walk=unsorted', '--ignore-missing', '--stdin'];
    return parseLog(await runGit(project, args, { input: `${input}\n` }), () => true)
      .filter(({ hash }) => hashes.includes(hash))
      .map(({ hash, subject, body }) => ({ text: `${subject}\n\n${body}`.trim(), ref: hash }));
  } catch (error) {
    // The subjects in the episode's record still say what was meant.
    if (error instanceof ForgeError) return [];
    throw error;
  }
}

/** The description of the episode's pull request. The one in the worktree counts only if it was written during the episode. */
function pullRequestOf({ store, root }: Project, episode: Episode): CitedText | undefined {
  const kept = logName(episode.id, 'pr-description.md');
  const read = (): CitedText | undefined => {
    if (store.exists(kept)) return { text: store.readText(kept) ?? '', ref: `store:${kept}` };
    const changed = ifPresent(() => statSync(join(root, PULL_REQUEST)).mtimeMs) ?? 0;
    const isCurrent =
      changed >= Date.parse(episode.startedAt) - HOUR_MS && changed <= Date.parse(episode.endedAt) + HOUR_MS;
    return isCurrent ? { text: readText(join(root, PULL_REQUEST)) ?? '', ref: `file:${PULL_REQUEST}` } : undefined;
  };
  const found = store.tolerate(kept, read);
  return found?.text.trim() ? { ...found, text: maskSecrets(found.text) } : undefined;
}
