import * as z from 'zod';
import { compareText } from '../../base';
import type { Project, Store } from '../../store';
import type { Conversation } from '../transcripts/conversation';
import { loadConversation } from '../transcripts/digests';
import { Episode, Sprint, conversationIdsOf } from './episode';

export const EPISODES = 'episodes/episodes.jsonl';
/** Apart from the others, so that nothing counts the work twice and an earlier release meets no kind that it lacks. */
const MERGED = 'episodes/merged.jsonl';
const SPRINTS = 'episodes/sprints.jsonl';
export const IMPORTED_EPISODES = 'episodes/imported-episodes.jsonl';
const IMPORTED_SPRINTS = 'episodes/imported-sprints.jsonl';

/** Every episode, newest first. Each piece of work is here once, so merged work is here as its parts. */
export function readEpisodes({ store }: Pick<Project, 'store'>): Episode[] {
  return newestFirst(store, [IMPORTED_EPISODES, EPISODES]);
}

/** All that can be reflected on, newest first: every episode, and merged work as a whole beside its parts. */
export function readEpisodesAndMerged({ store }: Pick<Project, 'store'>): Episode[] {
  return newestFirst(store, [IMPORTED_EPISODES, EPISODES, MERGED]);
}

/** Merged work as a whole, newest first. */
export function readMerged({ store }: Pick<Project, 'store'>): Episode[] {
  return newestFirst(store, [MERGED]);
}

/** The episodes that merged work is made of, oldest first. Any other episode has none. */
export function partsOf(project: Project, { parts }: Episode): Episode[] {
  const byId = new Map(parts && readEpisodes(project).map((episode) => [episode.id, episode]));
  return parts?.flatMap((id) => byId.get(id) ?? []) ?? [];
}

/** The conversations of any episode, oldest first. */
export function conversationsOf(project: Project, episode: Episode): Conversation[] {
  return conversationIdsOf(episode).flatMap((id) => loadConversation(project, id) ?? []);
}

function newestFirst(store: Store, names: readonly string[]): Episode[] {
  // A file is in the order in which they began, which settles a tie within one second.
  return names
    .flatMap((name) => store.readOnce(name, () => store.readLines(name, Episode)))
    .sort((left, right) => compareText(left.endedAt, right.endedAt))
    .reverse();
}

/** Every sprint, oldest first. At most the last is open. */
export function readSprints(project: Project): Sprint[] {
  return [...project.store.readLines(IMPORTED_SPRINTS, Sprint), ...readObservedSprints(project)].sort((left, right) =>
    compareText(left.startedAt, right.startedAt),
  );
}

/** Keeps another system's episodes and sprints. Those with an id that is already known are passed over. */
export function addImported(project: Project, episodes: readonly Episode[], sprints: readonly Sprint[]): void {
  const addNew = <T extends { id: string }>(name: string, schema: z.ZodType<T>, records: readonly T[]): void => {
    const known = new Set(project.store.readLines(name, schema).map(({ id }) => id));
    project.store.appendLines(
      name,
      records.filter(({ id }) => !known.has(id) && known.add(id)),
    );
  };
  addNew(IMPORTED_EPISODES, Episode, episodes);
  addNew(IMPORTED_SPRINTS, Sprint, sprints);
}

export function readObservedSprints(project: Project): Sprint[] {
  return project.store.readLines(SPRINTS, Sprint.extend({ startedAt: z.iso.datetime() }));
}

export function saveSprints(project: Project, sprints: readonly Sprint[]): void {
  project.store.writeLines(SPRINTS, sprints);
}

export function saveEpisodes(project: Project, episodes: readonly Episode[], merged: readonly Episode[]): void {
  const save = (name: string, records: readonly Episode[]): void => {
    project.store.writeLines(name, records);
    project.store.keepAsRead(name, records);
  };
  if (merged.length > 0 || project.store.exists(MERGED)) save(MERGED, merged);
  save(EPISODES, episodes);
}
