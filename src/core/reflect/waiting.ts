import { readEpisodes, type Episode } from '../observe';
import type { Project } from '../store';
import { logName } from './layout';
import { readPatterns } from './patterns';
import { readRetrospectives } from './retrospectives';

/** Nobody remembers older work well enough to be asked about it, though they may still choose to reflect on it. */
const WAITING_DAYS = 7;
const MUTATION_RETROSPECTIVES = 10;
const MUTATION_ALIKE = 3;

/** The user's own significant episodes of the last active week that are neither reflected on nor skipped, and any unfinished reflection. Newest first. */
export function waitingEpisodes(project: Project, episodes = readEpisodes(project)): Episode[] {
  const reflected = reflectedIds(project);
  const own = episodes.filter((episode) => episode.own && episode.significant);
  const since = Date.parse(own[0]?.endedAt ?? '') - WAITING_DAYS * 86_400_000;
  const recent = new Set(own.filter(({ id, endedAt }) => Date.parse(endedAt) >= since && !reflected.has(id)));
  const has = (id: string, file: 'draft.json' | 'skipped.json'): boolean => project.store.exists(logName(id, file));
  return episodes.filter(
    (episode) => (recent.has(episode) || has(episode.id, 'draft.json')) && !has(episode.id, 'skipped.json'),
  );
}

export function reflectedIds(project: Project): Set<string> {
  return new Set(readRetrospectives(project).flatMap(({ episodeId }) => episodeId ?? []));
}

/** Stops an episode from waiting. Its draft is kept, and opening its form undoes this. */
export function skipEpisode(project: Project, episodeId: string): void {
  project.store.writeJson(logName(episodeId, 'skipped.json'), { at: project.now().toISOString() });
}

/** Whether there are ten retrospectives, three of them with the same deviation. */
export function suggestsMutation(project: Project): boolean {
  const { total, deviations } = readPatterns(project);
  return (
    total >= MUTATION_RETROSPECTIVES && deviations.some(({ type, count }) => type !== 'none' && count >= MUTATION_ALIKE)
  );
}
