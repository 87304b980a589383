import type { Episode } from '../observe';

/** Nobody remembers older work well enough to be asked about it, though they may still choose to reflect on it. */
const WAITING_DAYS = 7;

/** How far the reflections have got, by episode id. */
export type Progress = Record<'reflected' | 'drafted' | 'skipped', ReadonlySet<string>>;

/** The user's own significant episodes of the last active week that are neither reflected on nor skipped, and any unfinished reflection. */
export function selectWaiting(newestFirst: readonly Episode[], { reflected, drafted, skipped }: Progress): Episode[] {
  const isOwn = ({ own, significant }: Episode): boolean => own && significant;
  const since = Date.parse(newestFirst.find(isOwn)?.endedAt ?? '') - WAITING_DAYS * 86_400_000;
  const isDue = (episode: Episode): boolean =>
    isOwn(episode) && Date.parse(episode.endedAt) >= since && !reflected.has(episode.id);
  return newestFirst.filter((episode) => (isDue(episode) || drafted.has(episode.id)) && !skipped.has(episode.id));
}
