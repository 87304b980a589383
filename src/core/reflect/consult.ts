import { sharedCount, terms } from '../base';
import type { Account } from './account/account';
import type { Theme } from './themes';

const MAX_QUERIES = 6;
/** A text answers a query when it holds this share of the query's words, and three or more of them. */
const COVERAGE = 0.6;
const LEAST_SHARED = 3;

export interface Lookup {
  query: string;
  themes: Theme[];
  /** A lesson, a theme or the profile speaks of it. */
  answered: boolean;
}

/** Asks the project's profile and the themes about the episode's subject, and then about each of its roadblocks. */
export function lookUp({ episodeId, title, roadblocks }: Account, all: readonly Theme[], profile: string): Lookup[] {
  const paragraphs = profile.split(/\n\s*\n|\n(?=[-*] )/).map((paragraph) => terms(paragraph));
  // What only this episode taught was not known before it.
  const known = all
    .filter(({ episodeIds }) => episodeIds.join() !== episodeId)
    .map((theme) => ({ theme, stems: terms([theme.title, theme.description, ...theme.keywords].join(' ')) }));
  return [{ label: title, lessonId: undefined }, ...roadblocks.slice(0, MAX_QUERIES)].map(({ label, lessonId }) => {
    const wanted = terms(label);
    const covers = (held: Set<string>): boolean =>
      sharedCount(wanted, held) >= Math.max(LEAST_SHARED, COVERAGE * wanted.size);
    const themes = known.flatMap(({ theme, stems }) =>
      (lessonId !== undefined && theme.lessonId === lessonId) || covers(stems) ? theme : [],
    );
    return { query: label, themes, answered: lessonId !== undefined || themes.length > 0 || paragraphs.some(covers) };
  });
}
