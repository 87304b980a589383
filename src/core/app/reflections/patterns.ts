import * as z from 'zod';
import { unique } from '../../base';
import { PATTERNS_FILE, extractionStatuses, parsePatterns, renderPatterns } from '../../formats';
import { readLessons, type Lesson } from '../../learn';
import { mergeSkillWorthy, summarise, warrantsMutation, type Patterns, type Theme } from '../../reflect';
import { writeRecorded, type Project } from '../../store';
import type { Context } from '../context';
import { countedRetrospectives } from './marks';
import { readThemes } from './themes';

export const GENERATED = 'forge/patterns.generated.json';

/** Forge's own lines of `patterns.md`, and the skill-worthy patterns that it computed. */
const Generated = z.object({ lines: z.array(z.string()), patterns: z.array(z.string()) });

/** Reads `patterns.md` alone, never a single retrospective. The total is 0 when there is none. */
export function readPatterns({ store }: Project): Patterns {
  return parsePatterns(store.tolerate(PATTERNS_FILE, () => store.readText(PATTERNS_FILE)) ?? '');
}

export function suggestsMutation(project: Project): boolean {
  return warrantsMutation(readPatterns(project));
}

/** The path of `patterns.md`, brought up to date where the store may be written. */
export async function patternsFile({ project }: Context): Promise<string | undefined> {
  const { store, trusted } = project;
  if (trusted && store.exists('forge') && !store.readOnlyReason) await store.withLock(() => updatePatterns(project));
  return store.exists(PATTERNS_FILE) ? store.path(PATTERNS_FILE) : undefined;
}

/** What reflections have found that outlasts their episodes. */
export function patternsAndThemes({ project }: Pick<Context, 'project'>): { patterns: Patterns; themes: Theme[] } {
  return { patterns: readPatterns(project), themes: readThemes(project) };
}

/**
 * Computes `patterns.md` afresh, so its counts are right however many reflections ran or were cut short.
 * The caller holds the store's write lock.
 */
export function updatePatterns(project: Project, lessons?: readonly Lesson[]): void {
  const { store } = project;
  const retrospectives = countedRetrospectives(project);
  // A file that came without its retrospectives is all that is known of them.
  if (retrospectives.length === 0 && !store.exists(GENERATED)) return;
  const existing = store.tolerate(PATTERNS_FILE, () => store.readText(PATTERNS_FILE) ?? '');
  if (existing === undefined) return;
  const last = store.tryReadJson(GENERATED, Generated);
  const { lines = [], patterns: computedBefore = [] } = last ?? {};

  const { skillWorthy: computed, ...summary } = summarise(retrospectives, lessons ?? readLessons(project, 'agent'));
  const listed = parsePatterns(existing).skillWorthy;
  const skillWorthy = mergeSkillWorthy(
    { computed, computedBefore },
    listed,
    extractionStatuses(project),
    retrospectives,
  );
  const { text, generated } = renderPatterns({ ...summary, skillWorthy }, existing, lines);
  if (text === existing && last) return;

  const patterns = computed.map(({ name }) => name);
  const both = { lines: unique([...lines, ...generated]), patterns: unique([...computedBefore, ...patterns]) };
  writeRecorded(store, PATTERNS_FILE, text, { name: GENERATED, both, after: { lines: generated, patterns } });
}
