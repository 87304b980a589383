import { compareText } from '../base';
import { extentOf, type Episode } from '../observe';
import { isCovered, type Extents } from './coverage';

/** Nobody remembers older work well enough to be asked about it, though they may still choose to reflect on it. */
const WAITING_DAYS = 7;
/** How many wait for what they cost, and how many more because they have just ended. */
const PLACES = { costliest: 3, latest: 2 };
/** What work that was reverted or discarded adds to the cost of its episode, in frictions. */
const LOSS = { all: 8, some: 3 };

/** How far the reflections have got, by the id of the episode that was dealt with. */
export interface Progress {
  reflected: ReadonlyMap<string, Extents>;
  skipped: ReadonlyMap<string, Extents>;
  drafted: ReadonlySet<string>;
  /** When Forge began to watch the project. Absent before the first scan. */
  watchedSince?: string;
}

/**
 * The few episodes that are worth asking about, and every unfinished reflection. Work that was dealt with keeps its
 * place, so that clearing the list does not fill it with the next best.
 */
export function selectWaiting(newestFirst: readonly Episode[], progress: Progress): Episode[] {
  const { reflected, skipped, drafted, watchedSince } = progress;
  const marks = [...reflected.values(), ...skipped.values()];
  const isSettled = (episode: Episode): boolean => marks.some((extents) => isCovered(episode, extents));
  const own = newestFirst.filter((episode) => episode.own && episode.significant);
  const since = Math.max(...own.map(timeOf)) - WAITING_DAYS * 86_400_000;
  const recent = withoutParts(own, isSettled)
    .filter((episode) => timeOf(episode) >= since)
    .sort((left, right) => compareText(extentOf(right).until, extentOf(left).until));
  const isNews = (episode: Episode): boolean =>
    isFromAfter(episode, watchedSince) || (!isSettled(episode) && marks.some((extents) => episode.id in extents));
  const chosen = new Set([
    ...recent.toSorted((left, right) => costOf(right) - costOf(left)).slice(0, PLACES.costliest),
    ...recent.filter(isNews).slice(0, PLACES.latest),
  ]);
  return newestFirst.filter((episode) =>
    drafted.has(episode.id) && !isCovered(episode, skipped.get(episode.id) ?? {})
      ? true
      : chosen.has(episode) && !isSettled(episode),
  );
}

/** Whether work on it was done at that time or later. Commits are dated to the second. */
export function isFromAfter(episode: Episode, time: string | undefined): boolean {
  return timeOf(episode) >= Date.parse(time ?? '') - 1000;
}

/** Merged work stands for its parts and for runs of its commits. A part that went on after it was dealt with is itself again. */
function withoutParts(episodes: readonly Episode[], isSettled: (episode: Episode) => boolean): Episode[] {
  const wholes = episodes.filter(({ kind }) => kind === 'merged');
  const wholeOf = new Map(wholes.flatMap((whole) => (whole.parts ?? []).map((id) => [id, whole])));
  const merged = new Set(wholes.flatMap(({ commits, merge }) => [merge?.hash, ...commits.map(({ hash }) => hash)]));
  return episodes.filter((episode) => {
    const { id, kind, commits } = episode;
    const whole = wholeOf.get(id);
    if (whole) return isSettled(whole) && !isSettled(episode);
    return kind !== 'commits' || commits.length === 0 || !commits.every(({ hash }) => merged.has(hash));
  });
}

/** A person's objection weighs three frictions. Size counts by its order of magnitude, so large work that went well costs little. */
function costOf(episode: Episode): number {
  const { friction, corrections = 0, lost, files } = episode;
  const size = Math.log2(1 + files.length) + Math.log2(1 + (extentOf(episode).calls ?? 0));
  return friction + 2 * corrections + (lost ? LOSS[lost] : 0) + size / 2;
}

function timeOf(episode: Episode): number {
  return Date.parse(extentOf(episode).until) || 0;
}
