// What Forge counts of a group of failures, whoever words its lesson.
import { compareText, day, groupBy, sum, unique } from '../../base';
import type { Evidence } from '../evidence';
import type { Lesson } from '../lesson';
import { conversationWeight } from '../recency';
import type { Recurrence } from '../recurrence';
import { eventRef } from '../refs';
import type { Cure } from './cure';
import { commonest, conversationsIn, kindOf, stepsIn, type Occurrence } from './failure';
import type { Attempt } from './trigger';

const MOST_CAUSES = 30;

/** The `group` is in time order, and `newest` is the time from which age counts. */
export function factsOf(
  group: readonly Occurrence[],
  newest: number,
  { cure, attempts }: { cure?: Cure; attempts: Attempt[] },
): Recurrence & Pick<Lesson, 'score' | 'paths' | 'evidence' | 'trigger'> {
  const days = unique(group.map((each) => day(each.at))).length;
  return {
    occurrences: conversationsIn(group),
    days,
    firstSeen: group[0]?.at ?? '',
    lastSeen: group.at(-1)?.at ?? '',
    agents: unique(group.map((each) => each.agent)).sort(),
    score: Number((weightOf(group, newest) * (days > 1 ? 1 : 0.7)).toFixed(2)),
    paths: pathsOf(group, cure),
    evidence: evidenceOf(group, cure),
    sightings: [...new Map(group.map((each) => [`${each.conversationId} ${each.id}`, each])).values()].map(
      ({ conversationId, id, at, wastedCalls, wastedMs }) => ({
        conversationId,
        eventId: id,
        at,
        wastedCalls,
        wastedMs,
      }),
    ),
    trigger: {
      causes: commonest(
        group.map((each) => each.key),
        MOST_CAUSES,
      ),
      subjects: subjectsOf(group, cure),
      attempts,
    },
  };
}

/** Each conversation counts about one: less as it ages, and up to a half more for the calls it lost. */
export function weightOf(group: readonly Occurrence[], newest: number): number {
  return sum(
    [...groupBy(group, (each) => each.conversationId).values()].map((same) => {
      const age = newest - (Date.parse(same.at(-1)?.at ?? '') || newest);
      const wasted = sum(same.map((each) => each.wastedCalls));
      return conversationWeight(age) * (1 + Math.min(wasted - 1, 10) / 20);
    }),
  );
}

function subjectsOf(group: readonly Occurrence[], cure: Cure | undefined): string[] {
  if (/^(?:shell|directory|windows)$/.test(kindOf(group).name)) return ['shell'];
  // Calls made the right way are chances to have made the mistake, too.
  const done = cure?.cured.flatMap(({ recovery }) => recovery?.subject ?? []) ?? [];
  return unique([
    ...commonest(
      group.map((each) => each.subject),
      12,
    ),
    ...commonest(done, 4),
  ]);
}

/** Files that the mistake keeps to. One that is met all over the project has none. */
function pathsOf(group: readonly Occurrence[], cure: Cure | undefined): string[] {
  const uses = group.flatMap((occurrence) => occurrence.paths.map((path) => ({ path, occurrence })));
  const recurring = [...groupBy(uses, ({ path }) => path)]
    .map(([path, same]) => ({ path, conversations: conversationsIn(same.map(({ occurrence }) => occurrence)) }))
    .filter(({ conversations }) => conversations >= 2)
    .sort((left, right) => right.conversations - left.conversations);
  return unique([
    ...(cure?.change.kind === 'edit' && cure.change.value ? [cure.change.value] : []),
    ...recurring.map(({ path }) => path),
  ]).slice(0, 8);
}

function evidenceOf(group: readonly Occurrence[], cure: Cure | undefined): Evidence[] {
  const cured = latestOfEach(cure?.cured.toSorted((left, right) => compareText(left.at, right.at)) ?? [], 3);
  const others = group.filter((each) => !cured.some(({ conversationId }) => conversationId === each.conversationId));
  return [
    ...cured.flatMap((each) => [failedEvidence(each), ...workedEvidence(each)]),
    ...latestOfEach(others, 5 - cured.length).map(failedEvidence),
  ];
}

export function failedEvidence({ conversationId, id, at, failing, line }: Occurrence): Evidence {
  return { ref: eventRef(conversationId, id), timestamp: at, excerpt: `${failing}\n${line}`.trim(), label: 'Failed' };
}

function workedEvidence({ conversationId, recovery }: Occurrence): Evidence[] {
  if (!recovery) return [];
  const excerpt = unique([...stepsIn(recovery.changes), recovery.working]).join('\n');
  return [{ ref: eventRef(conversationId, recovery.id), timestamp: recovery.at, excerpt, label: 'Worked' }];
}

/** One failure from each of the newest conversations. */
export function latestOfEach(group: readonly Occurrence[], limit: number): Occurrence[] {
  return [...groupBy(group.toReversed(), (each) => each.conversationId).values()]
    .slice(0, limit)
    .flatMap((same) => same.slice(0, 1));
}
