import { compareText, day, groupBy, shortHash, sum, unique } from '../../base';
import { NO_CHECKOUT, type Checkout } from '../checkout';
import type { Evidence } from '../evidence';
import type { Found, Lesson, Suppressed } from '../lesson';
import { conversationWeight } from '../recency';
import { eventRef } from '../refs';
import type { FailureClues } from './clues';
import type { Cure } from './cure';
import { commonest, conversationsIn, kindOf, typicalOf, type Occurrence } from './failure';
import { indexSuccesses } from './foresee';
import { groupFailures } from './groups';
import { SCATTERED, judge, type Accepted, type History } from './judge';
import { storyOf } from './story';
import { wordLesson } from './wording';
import { whyUnproposed } from './worth';

const MOST_SUPPRESSED = 40;
const MOST_CAUSES = 30;

/** The mistakes that recur across conversations, best first, and the frequent failures that are not mistakes. */
export function mineLandmines(
  clues: Found<FailureClues>[],
  checkout: Checkout = NO_CHECKOUT,
): { lessons: Lesson[]; suppressed: Suppressed[] } {
  const { groups, printed, scattered } = groupFailures(clues);
  const bySubject = groupBy([...groups, ...scattered].flat(), (each) => each.subject);
  const history = {
    conversations: clues.length,
    failuresOf: (subject: string) => bySubject.get(subject) ?? [],
    successes: indexSuccesses(clues),
    checkout,
  };
  const verdicts = [
    ...groups.map((group) => ({ group, verdict: judge(group, history, false) })),
    ...printed.map((group) => ({ group, verdict: judge(group, history, true) })),
    ...scattered.map((group) => ({ group, verdict: SCATTERED[kindOf(group).name] ?? '' })),
  ];
  const accepted = verdicts.flatMap(({ verdict }) => (typeof verdict === 'string' ? [] : verdict));
  // One line about a command's old reports is enough.
  const distinct = groupBy(
    accepted.sort((left, right) => conversationsIn(right.group) - conversationsIn(left.group)),
    (each) => (each.cure?.change.kind === 'expect' ? typicalOf(each.group).subject : each),
  );
  const newest = clues.reduce((latest, { conversation }) => Math.max(latest, Date.parse(conversation.endedAt) || 0), 0);
  return {
    lessons: [...distinct.values()]
      .flatMap(([first]) => (first ? lessonOf(first, newest, history) : []))
      .sort((left, right) => right.score - left.score || compareText(left.id, right.id)),
    suppressed: verdicts
      .flatMap(({ group, verdict }) =>
        typeof verdict === 'string' ? { group, reason: verdict, conversations: conversationsIn(group) } : [],
      )
      .sort((left, right) => right.conversations - left.conversations)
      .slice(0, MOST_SUPPRESSED)
      .map(({ group, ...why }) => ({
        title: kindOf(group).problem(storyOf(group)),
        ...why,
        evidence: latestOfEach(group, 2).map(failedEvidence),
      })),
  };
}

function lessonOf(accepted: Accepted, newest: number, history: History): Lesson {
  const { group, cure, scope, attempts, challenge } = accepted;
  const days = unique(group.map((each) => day(each.at))).length;
  const wording = wordLesson(accepted);
  const doubt = wording.riskyFix ? 'The cure that was seen destroys something or skips a check.' : accepted.doubt;
  const unproposed = whyUnproposed(accepted, wording.fix ?? '', history);
  return {
    id: `mine-${shortHash(typicalOf(group).key)}`,
    aliases: [],
    kind: 'landmine',
    source: 'transcript',
    status: challenge ? 'challenged' : 'active',
    ...(challenge ? { statusReason: challenge } : {}),
    ...(doubt ? { confidence: 'candidate', doubt } : { confidence: 'sure' }),
    ...(unproposed && wording.fix ? { unproposed } : {}),
    ...wording,
    ...(cure?.cured.length ? { fixRecord: { tried: cure.tried, worked: cure.worked } } : {}),
    scope,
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
function weightOf(group: readonly Occurrence[], newest: number): number {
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

function failedEvidence({ conversationId, id, at, failing, line }: Occurrence): Evidence {
  return { ref: eventRef(conversationId, id), timestamp: at, excerpt: `${failing}\n${line}`.trim(), label: 'Failed' };
}

function workedEvidence({ conversationId, recovery }: Occurrence): Evidence[] {
  if (!recovery) return [];
  const steps = recovery.changes.flatMap(({ kind, text }) => (kind === 'step' && text ? [text] : []));
  const excerpt = unique([...steps, recovery.working]).join('\n');
  return [{ ref: eventRef(conversationId, recovery.id), timestamp: recovery.at, excerpt, label: 'Worked' }];
}

/** One failure from each of the newest conversations. */
function latestOfEach(group: readonly Occurrence[], limit: number): Occurrence[] {
  return [...groupBy(group.toReversed(), (each) => each.conversationId).values()]
    .slice(0, limit)
    .flatMap((same) => same.slice(0, 1));
}
