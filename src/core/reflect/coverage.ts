// Whether a reflection or a skip still speaks for an episode, which may have gone on since.
import { extentOf, type Episode, type Extent } from '../observe';
import type { Retrospective } from './retrospective';

/** How far an episode, and each part of merged work, had got when somebody dealt with it. By episode id. */
export type Extents = Readonly<Record<string, Extent>>;

export function extentsOf(episode: Episode, parts: readonly Episode[]): Extents {
  return Object.fromEntries([episode, ...parts].map((each) => [each.id, extentOf(each)]));
}

/**
 * Whether it has nothing that it lacked then. A commit is new work, and so is a conversation in which the agent acted
 * again or met friction. A word of thanks is not. Merged work is new only by a new part: a part that goes on is itself.
 */
export function isCovered(episode: Episode, extents: Extents): boolean {
  const [now, then] = [extentOf(episode), extents[episode.id]];
  if (!then) return false;
  if (episode.parts && then.commits !== undefined) return episode.parts.every((id) => id in extents);
  const isLater = now.until > then.until;
  if (now.commits === undefined || then.commits === undefined) return !isLater;
  const rose = (key: 'calls' | 'friction'): boolean => (now[key] ?? 0) > (then[key] ?? 0);
  return now.commits <= then.commits && !(isLater && (rose('calls') || rose('friction')));
}

/**
 * The retrospectives in which each piece of work counts once. That of merged work stands for those of its parts,
 * unless Forge inferred it and a person has spoken of a part.
 */
export function countingOnce(
  retrospectives: readonly Retrospective[],
  partsOf: (episodeId: string) => readonly string[],
): Retrospective[] {
  const byEpisode = new Map(retrospectives.map((each) => [each.episodeId, each]));
  const replaced = new Set(
    retrospectives.flatMap((whole) => {
      const parts = whole.episodeId ? partsOf(whole.episodeId).flatMap((id) => byEpisode.get(id) ?? []) : [];
      return whole.inferred && parts.some(({ inferred }) => !inferred) ? whole : parts;
    }),
  );
  return retrospectives.filter((each) => !replaced.has(each));
}
