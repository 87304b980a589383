import { groupBy, sum, tally, unique } from '../../text/collections';
import { compareText, day } from '../../text/format';
import { shortHash } from '../../text/hash';
import { isViewer } from '../../calls/programs';
import type { Evidence } from '../evidence';
import type { Found, Lesson, Suppressed } from '../lesson';
import { eventRef } from '../refs';
import { foresee, indexSuccesses, type Foresight } from './attempts';
import { isRefusal } from './cause';
import { conversationsIn, type Occurrence } from './failure';
import type { FailureFindings } from './findings';
import { curedBy, type Fix } from './fixes';
import { groupFailures } from './groups';
import { judge, kindOf } from './judge';
import { describeProblem, typicalOf } from './problems';
import { wordLesson } from './wording';

interface Accepted extends Foresight {
  scope: Lesson['scope'];
  group: Occurrence[];
  fix: Fix | undefined;
  confidence: number;
}

const HALF_LIFE_MS = 60 * 24 * 3600_000;
const MOST_SUPPRESSED = 40;
const MOST_CAUSES = 30;
const MOSTLY_WORKS = 'The same call works more often than it fails, so the cause lies elsewhere.';
const ON_THE_WAY = 'Only met while looking into another mistake, whose fix would spare it.';
const EXPECTED = 'Passing runs print the same text, so it is not why anything failed.';

/** The mistakes that recur across conversations, best first, and the frequent failures that are not mistakes. */
export function mineLandmines(findings: Found<FailureFindings>[]): { lessons: Lesson[]; suppressed: Suppressed[] } {
  const { groups, expected, met } = groupFailures(findings);
  const verdicts = groups.map((group) => ({ group, verdict: judge(group, met) }));
  const cured = groupBy(
    verdicts.flatMap(({ group, verdict }) => ('fix' in verdict && verdict.fix ? group : [])),
    (each) => each.conversationId,
  );
  const successes = indexSuccesses(
    findings,
    verdicts.flatMap(({ group, verdict }) => ('noise' in verdict ? [] : group)),
  );
  const accepted: Accepted[] = [];
  const noise = expected.map((group) => ({ group, reason: EXPECTED }));
  for (const { group, verdict } of verdicts) {
    if ('noise' in verdict) {
      noise.push({ group, reason: verdict.noise });
      continue;
    }
    const onTheWay = group.filter((each) => isOnTheWay(each, cured.get(each.conversationId) ?? []));
    if (!verdict.fix && !isRefusal(kindOf(group)) && onTheWay.length * 3 >= group.length * 2) {
      noise.push({ group, reason: ON_THE_WAY });
      continue;
    }
    const scope = scopeOf(group, verdict.fix);
    const foresight = foresee(group, verdict.fix, successes, scope === 'sandbox');
    const unsupported =
      kindOf(group) === 'usage' && verdict.fix?.change.kind !== 'directory' && conversationsIn(group) < 3;
    if (foresight.contradicted && unsupported) noise.push({ group, reason: MOSTLY_WORKS });
    else accepted.push({ group, scope, ...verdict, ...foresight });
  }
  const newest = findings.reduce(
    (latest, { conversation }) => Math.max(latest, Date.parse(conversation.endedAt) || 0),
    0,
  );
  return {
    lessons: accepted
      .map((each) => lessonOf(each, newest))
      .sort((left, right) => right.score - left.score || compareText(left.id, right.id)),
    suppressed: noise
      .map((each) => ({ ...each, conversations: conversationsIn(each.group) }))
      .filter(({ conversations }) => conversations >= 2)
      .sort((left, right) => right.conversations - left.conversations)
      .slice(0, MOST_SUPPRESSED)
      .map(({ group, reason, conversations }) => ({
        title: describeProblem(group, 'recurring'),
        reason,
        conversations,
        evidence: latestOfEach(group, 2).map(failedEvidence),
      })),
  };
}

/** Whether a failure came between another one and its cure, as a check or a wrong guess does. */
function isOnTheWay({ at, subject }: Occurrence, cured: readonly Occurrence[]): boolean {
  return cured.some((other) => other.subject !== subject && other.at < at && at < (other.recovery?.at ?? ''));
}

function lessonOf(
  { group, fix, confidence, scope, attempts, challenge, conditions }: Accepted,
  newest: number,
): Lesson {
  const days = unique(group.map((each) => day(each.at))).length;
  return {
    id: `mine-${shortHash(typicalOf(group).key)}`,
    aliases: [],
    confidence: 'sure',
    kind: 'landmine',
    source: 'transcript',
    status: challenge ? 'challenged' : 'active',
    ...(challenge ? { statusReason: challenge } : {}),
    ...wordLesson(group, fix, scope, conditions),
    ...(fix ? { fixRecord: { tried: fix.tried, worked: fix.worked } } : {}),
    scope,
    occurrences: conversationsIn(group),
    days,
    firstSeen: group[0]?.at ?? '',
    lastSeen: group.at(-1)?.at ?? '',
    agents: unique(group.map((each) => each.agent)).sort(),
    score: Number((confidence * weightOf(group, newest) * (days > 1 ? 1 : 0.7)).toFixed(2)),
    paths: pathsOf(group, fix),
    evidence: evidenceOf(group, fix),
    sightings: group.map(({ conversationId, id, at, wastedCalls, wastedMs }) => ({
      conversationId,
      eventId: id,
      at,
      wastedCalls,
      wastedMs,
    })),
    trigger: {
      causes: commonest(
        group.map((each) => each.key),
        MOST_CAUSES,
      ),
      subjects: subjectsOf(group, fix),
      attempts,
    },
  };
}

/** Each conversation counts about one: less as it ages, and up to a half more for the calls it lost. */
function weightOf(group: readonly Occurrence[], newest: number): number {
  return sum(
    [...groupBy(group, (each) => each.conversationId).values()].map((same) => {
      const age = Math.max(0, newest - (Date.parse(same.at(-1)?.at ?? '') || newest));
      const wasted = sum(same.map((each) => each.wastedCalls));
      return (0.2 + 0.8 * 0.5 ** (age / HALF_LIFE_MS)) * (1 + Math.min(wasted - 1, 10) / 20);
    }),
  );
}

/** Whose problem it is. Only what would also happen in a colleague's checkout belongs to the repository. */
function scopeOf(group: readonly Occurrence[], fix: Fix | undefined): Lesson['scope'] {
  const { kind, name = '', line, shape, failing } = typicalOf(group);
  const change = fix?.change;
  if (change?.kind === 'escalate' || group.some((each) => /sandbox/i.test(each.line))) return 'sandbox';
  // Git keeps a file's mode, so a script of the project that cannot be run is the same in every checkout.
  if (kind === 'denied' && name === shape.program && failing.startsWith('./')) return 'repository';
  if (kind === 'denied' || kind === 'network') {
    return curedBy(group, 'escalate') > 0 || /operation not permitted|read-only file/i.test(line)
      ? 'sandbox'
      : 'machine';
  }
  const throughProject =
    change?.kind === 'wrap' ||
    change?.kind === 'directory' ||
    /^(?:source |\.)/.test(change?.text ?? change?.value ?? '');
  if (kind === 'program') return throughProject && change?.value !== 'sudo' ? 'repository' : 'machine';
  if (kind === 'shell' || name.startsWith('~') || /\b(?:log ?in|logged|credentials|authenticat\w+)\b/i.test(line))
    return 'machine';
  return (kind === 'usage' || kind === 'other') && isViewer(shape.program) ? 'machine' : 'repository';
}

function subjectsOf(group: readonly Occurrence[], fix: Fix | undefined): string[] {
  if (kindOf(group) === 'shell' || kindOf(group) === 'directory') return ['shell'];
  // Calls made the right way are chances to have made the mistake, too.
  const done = fix?.cured.flatMap(({ recovery }) => recovery?.subject ?? []) ?? [];
  return unique([
    ...commonest(
      group.map((each) => each.subject),
      12,
    ),
    ...commonest(done, 4),
  ]);
}

/** Files that the mistake keeps to. One that is met all over the project has none. */
function pathsOf(group: readonly Occurrence[], fix: Fix | undefined): string[] {
  const uses = group.flatMap((occurrence) => occurrence.paths.map((path) => ({ path, occurrence })));
  const recurring = [...groupBy(uses, ({ path }) => path)]
    .map(([path, same]) => ({ path, conversations: conversationsIn(same.map(({ occurrence }) => occurrence)) }))
    .filter(({ conversations }) => conversations >= 2)
    .sort((left, right) => right.conversations - left.conversations);
  return unique([
    ...(fix?.change.kind === 'edit' && fix.change.value ? [fix.change.value] : []),
    ...recurring.map(({ path }) => path),
  ]).slice(0, 8);
}

function evidenceOf(group: readonly Occurrence[], fix: Fix | undefined): Evidence[] {
  const cured = latestOfEach(fix?.cured.toSorted((left, right) => compareText(left.at, right.at)) ?? [], 3);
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

function commonest(values: readonly string[], limit: number): string[] {
  return tally(values)
    .slice(0, limit)
    .map(([value]) => value);
}
