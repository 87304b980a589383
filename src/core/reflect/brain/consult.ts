import * as z from 'zod';
import { sharedCount, shortHash, terms } from '../../base';
import type { Project } from '../../store';
import type { Account } from '../account/account';
import type { ReflectorEvent } from '../events';
import { logName } from '../layout';
import type { Session } from '../session';
import { projectWikis, readThemes, type Theme } from '../themes';

const MAX_QUERIES = 6;
/** A text answers a query when it holds this share of the query's words, and three or more of them. */
const COVERAGE = 0.6;
const LEAST_SHARED = 3;

/**
 * Asks the profile and the themes about the episode's subject and each of its roadblocks. Roadblocks of which they
 * say nothing are added to `brain-gaps.jsonl`. An empty brain still counts as read.
 */
export function consultBrain(project: Project, review: Account): { known: Session['known']; events: ReflectorEvent[] } {
  const { store } = project;
  const profile = [...projectWikis(store), 'brain']
    .map((wiki) => `${wiki}/profile.md`)
    .find((name) => store.exists(name));
  const paragraphs = ((profile && store.tolerate(profile, () => store.readText(profile))) || '').split(
    /\n\s*\n|\n(?=[-*] )/,
  );
  // What only this episode taught was not known before it.
  const themes = readThemes(project).filter(({ episodeIds }) => episodeIds.join() !== review.episodeId);
  const stems = new Map(
    themes.map((theme) => [theme, terms([theme.title, theme.description, ...theme.keywords].join(' '))]),
  );
  const queries = [{ label: review.title, lessonId: undefined }, ...review.roadblocks.slice(0, MAX_QUERIES)].map(
    ({ label, lessonId }) => {
      const wanted = terms(label);
      const covers = (held = new Set<string>()): boolean =>
        sharedCount(wanted, held) >= Math.max(LEAST_SHARED, COVERAGE * wanted.size);
      const matches = (theme: Theme): boolean =>
        (lessonId !== undefined && theme.lessonId === lessonId) || covers(stems.get(theme));
      return {
        query: label,
        themes: themes.filter(matches),
        inProfile: paragraphs.some((paragraph) => covers(terms(paragraph))),
      };
    },
  );

  const gapsName = logName(review.episodeId, 'brain-gaps.jsonl');
  const logged = store.readLines(gapsName, z.object({ query: z.string() }));
  store.appendLines(
    gapsName,
    queries
      .slice(1)
      .filter((each) => each.themes.length === 0 && !each.inProfile)
      .filter(({ query }, index, gaps) => ![...logged, ...gaps.slice(0, index)].some((gap) => gap.query === query))
      .map(({ query }) => ({ gap_id: `GAP-${shortHash(query)}`, query, cycle_id: review.episodeId })),
  );
  return {
    known: {
      profile: profile && store.path(profile),
      themes: themes
        .filter((theme) => queries.some((each) => each.themes.includes(theme)))
        .map(({ title, file }) => ({ title, file })),
    },
    events: queries.map(({ query, themes: hits, inProfile }) => ({
      name: 'brain-query',
      inputs: [profile ?? 'brain/', ...hits.map(({ name }) => name)],
      metadata: { query, answered: hits.length > 0 || inProfile },
    })),
  };
}
