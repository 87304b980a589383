import * as z from 'zod';
import { compareText } from '../../base';
import type { Project } from '../../store';
import { Episode, Sprint } from './episode';

export const EPISODES = 'episodes/episodes.jsonl';
const SPRINTS = 'episodes/sprints.jsonl';
export const IMPORTED_EPISODES = 'episodes/imported-episodes.jsonl';
const IMPORTED_SPRINTS = 'episodes/imported-sprints.jsonl';

/** Every episode, newest first. */
export function readEpisodes({ store }: Pick<Project, 'store'>): Episode[] {
  // The file is in the order in which they began, which settles a tie within one second.
  return [IMPORTED_EPISODES, EPISODES]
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

export function saveEpisodes(project: Project, episodes: readonly Episode[]): void {
  project.store.writeLines(EPISODES, episodes);
  project.store.keepAsRead(EPISODES, episodes);
}
