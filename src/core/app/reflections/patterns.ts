import * as z from 'zod';
import { day, unique } from '../../base';
import { readLessons, type Lesson } from '../../learn';
import { extractionStatuses } from '../../proposals';
import {
  PATTERNS_FILE,
  WINDOW,
  byCount,
  parsePatterns,
  readRetrospectives,
  renderPatterns,
  spanBetween,
  summarise,
  type SkillWorthy,
} from '../../reflect';
import type { Project } from '../../store';

export const GENERATED = 'forge/patterns.generated.json';

/**
 * Computes `patterns.md` afresh, so its counts are right however many reflections ran or were cut short.
 * The caller holds the store's write lock.
 */
export function updatePatterns(project: Project, lessons?: readonly Lesson[]): void {
  const { store } = project;
  const retrospectives = readRetrospectives(project);
  // A file that came without its retrospectives is all that is known of them.
  if (retrospectives.length === 0 && !store.exists(GENERATED)) return;
  const existing = store.tolerate(PATTERNS_FILE, () => store.readText(PATTERNS_FILE) ?? '');
  if (existing === undefined) return;

  const last = store.tryReadJson(GENERATED, z.object({ lines: z.array(z.string()), patterns: z.array(z.string()) }));
  const summary = summarise(retrospectives, lessons ?? readLessons(project));
  const [from, to] = [retrospectives[0], retrospectives.at(-1)].map((each) => each && day(each.timestamp));
  const since = day(retrospectives.at(-WINDOW)?.timestamp ?? '');
  const listed = parsePatterns(existing).skillWorthy;
  const computed = summary.skillWorthy.map(({ name }) => name);
  const others = listed.filter(
    ({ name, lastSeen }) => !computed.includes(name) && !last?.patterns.includes(name) && lastSeen >= since,
  );
  const statuses = extractionStatuses(project);
  const withStatus = (entry: SkillWorthy): SkillWorthy => {
    const { status, path } = statuses.get(entry.name) ?? listed.find(({ name }) => name === entry.name) ?? entry;
    return { ...entry, status, path };
  };

  const { text, generated } = renderPatterns(
    {
      ...summary,
      span: from && to ? spanBetween(from, to) : undefined,
      skillWorthy: [...summary.skillWorthy, ...others].map(withStatus).sort(byCount),
    },
    existing,
    last?.lines ?? [],
  );
  if (text === existing && last) return;
  // Both the old and the new lines are on record while the file changes, so a kill makes neither look like a person's.
  store.writeJson(GENERATED, {
    lines: unique([...(last?.lines ?? []), ...generated]),
    patterns: unique([...(last?.patterns ?? []), ...computed]),
  });
  store.writeText(PATTERNS_FILE, text);
  store.writeJson(GENERATED, { lines: generated, patterns: computed });
}
