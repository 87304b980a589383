import MiniSearch from 'minisearch';
import { stemmer } from 'stemmer';
import { words } from '../base';
import { searchableKnowledge, type Knowledge, type Sources } from './knowledge';
import type { Topic } from './relevance';

export type SearchResult = Omit<Knowledge, keyof Topic | 'body'>;

const MOST_RESULTS = 50;
const LONGEST_QUERY = 2000;

/**
 * Searches lessons, patterns and themes, best match first. An empty query lists them.
 * Closed lessons and candidates are found too, so check `advisable` or `onRequest` before passing a result to an agent.
 */
export function searchKnowledge(sources: Sources, query: string): SearchResult[] {
  const known = searchableKnowledge(sources);
  const found = query.trim() === '' ? known : rank(known, query.slice(0, LONGEST_QUERY));
  return found
    .slice(0, MOST_RESULTS)
    .map(({ names, details, paths, phrases, jobs, common, purpose, body, ...result }) => result);
}

function rank(known: Knowledge[], query: string): Knowledge[] {
  const index = new MiniSearch<Pick<Knowledge, 'title' | 'action' | 'body'> & { id: number }>({
    fields: ['title', 'action', 'body'],
    tokenize: words,
    // The word itself is kept beside its stem, so that it is found while it is still being typed.
    processTerm: (word) => [...new Set([stemmer(word), word])],
  });
  index.addAll(known.map(({ title, action, body }, id) => ({ id, title, action, body })));
  const results = index.search(query, {
    processTerm: stemmer,
    boost: { title: 3, action: 1.5 },
    prefix: (_term, position, all) => position === all.length - 1,
    boostDocument: (id: number) => (known[id]?.advisable ? 1 : 0.5),
  });
  // A result with under half as many of the query's words as the best one only shares a common word with it.
  const fewest = (results[0]?.queryTerms.length ?? 0) / 2;
  return results.flatMap(({ id, queryTerms }) => (queryTerms.length >= fewest && known[Number(id)]) || []);
}
