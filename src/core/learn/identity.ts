import { groupBy, jaccard, shortHash, tally, terms, unique } from '../base';
import type { Lesson } from './lesson';

export type Identity = Pick<Lesson, 'id' | 'aliases'>;

/** Each lesson under its id and its aliases. A lesson's own id outranks another's alias. */
export function lessonsById(lessons: readonly Lesson[]): Map<string, Lesson> {
  return new Map([
    ...lessons.flatMap((lesson) => lesson.aliases.map((alias) => [alias, lesson] as const)),
    ...lessons.map((lesson) => [lesson.id, lesson] as const),
  ]);
}

/**
 * Gives newly mined lessons the ids they had before. A cluster's key can change as conversations arrive, so an
 * earlier lesson passes to the new one that holds most of its sightings. When several pass to one, the best keeps
 * its id and the others become aliases. A lesson that nothing passes to takes what is `noted` under its own id.
 */
export function inheritIds(
  mined: readonly Lesson[],
  earlier: readonly Lesson[],
  noted: ReadonlyMap<string, Identity> = new Map(),
): Lesson[] {
  const byId = new Map(mined.map((lesson) => [lesson.id, lesson]));
  const holders = groupBy(
    mined.flatMap((lesson) => sightingKeys(lesson).map((key) => ({ key, lesson }))),
    ({ key }) => key,
  );
  const heirOf = (old: Lesson): Lesson | undefined => {
    const votes = tally(sightingKeys(old).flatMap((key) => holders.get(key)?.map(({ lesson }) => lesson) ?? []));
    const namesake = byId.get(old.id);
    const most = votes[0]?.[1] ?? 0;
    const tied = votes.flatMap(([lesson, shared]) => (shared === most ? lesson : []));
    if (namesake && tied.includes(namesake)) return namesake;
    // One prompt can ask for two things, which then have the same sightings and differ only in their words.
    const likeness = (lesson: Lesson): number => jaccard(terms(lesson.rule), terms(old.rule));
    const [best] = tied.sort((left, right) => likeness(right) - likeness(left));
    return most * 2 >= old.sightings.length + (old.team?.met.length ?? 0) ? (best ?? namesake) : namesake;
  };
  const ancestors = groupBy(earlier, heirOf);
  const inherited = new Set(earlier.filter(heirOf).flatMap((old) => [old.id, ...old.aliases]));

  const named = mined.map((lesson): Identity | undefined => {
    const [id, ...aliases] = unique((ancestors.get(lesson) ?? []).flatMap((old) => [old.id, ...old.aliases]));
    if (id) return { id, aliases };
    const known = noted.get(lesson.id);
    if (!known || inherited.has(known.id)) return undefined;
    const identity = { id: known.id, aliases: known.aliases.filter((alias) => !inherited.has(alias)) };
    inherited.add(known.id);
    return identity;
  });
  return mined.map((lesson, index) => {
    if (named[index]) return { ...lesson, ...named[index] };
    // After a split, the part that is new must not take the id that the other part kept.
    const [first = ''] = sightingKeys(lesson);
    return inherited.has(lesson.id) ? { ...lesson, id: `${lesson.id}-${shortHash(first).slice(0, 4)}` } : lesson;
  });
}

function sightingKeys(lesson: Lesson): string[] {
  const events = [...lesson.sightings.map(({ eventId }) => eventId), ...(lesson.team?.met ?? [])];
  return unique(events.map((event) => `${lesson.kind} ${event}`));
}
