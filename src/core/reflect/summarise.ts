import { clip, day, groupBy, jaccard, tally, terms, unique } from '../base';
import { isRisky } from '../calls';
import { findLesson, isAdvisable, type Lesson } from '../learn';
import { adviceOf } from './advice';
import { spanBetween, type Counted, type PatternWarning, type Patterns, type SkillWorthy } from './patterns';
import type { Retrospective } from './retrospective';
import { DEVIATION_MEANINGS, type DeviationType } from './vocabulary';

/** What has not been seen in this many retrospectives is pruned. */
const WINDOW = 10;
/** What one retrospective says is an incident, and earns no warning. */
const LEAST_OCCURRENCES = 2;
/** Two statements that share this much of their words count as one. */
const ALIKE = 0.7;
const MAX_TAGS = 8;
const MAX_TEXT = 300;

/** What to do about a deviation when no person has put a lesson to it. */
const DEFAULT_ACTIONS: Record<Exclude<DeviationType, 'none'>, string> = {
  'wrong-assumption': 'Check how a command, path or interface works in this project before relying on it.',
  'missed-edge-case': 'Try the change the way its user will, with unusual input too, before reporting it done.',
  'misread-intent': 'Restate the request and the planned approach before the first edit.',
  'rabbit-hole': 'After two failed attempts at one error, stop and find its cause before editing again.',
  'over-engineering': 'Make the smallest change that meets the request.',
  'under-scoping': 'List every part of the request, and check each against the diff before finishing.',
  'scope-creep': 'Change only what the request needs, and mention anything else instead of doing it.',
};

/** The patterns of a set of retrospectives, given oldest first. Every skill-worthy pattern has the status `none`. */
export function summarise(retrospectives: readonly Retrospective[], lessons: readonly Lesson[]): Patterns {
  const [from, to] = [retrospectives[0], retrospectives.at(-1)].map((each) => each && day(each.timestamp));
  const recent = new Set(retrospectives.slice(-WINDOW));
  const isLive = (group: readonly Retrospective[]): boolean => group.some((each) => recent.has(each));
  const recurs = (group: readonly Retrospective[]): boolean => group.length >= LEAST_OCCURRENCES && isLive(group);
  const byType = groupBy(retrospectives, (each) => each.deviationType);
  const byLesson = groupByEach(retrospectives, (each) => each.lessonIds.flatMap((id) => findLesson(lessons, id) ?? []));
  const titles = [...byLesson.keys()].map(({ title }) => `when ${title.slice(0, 60).toLowerCase()}`);
  const counted = (groups: Map<string, Retrospective[]>): Counted[] =>
    [...groups]
      .filter(([text, group]) => recurs(group) && !isRisky(text))
      .map(([text, group]) => ({ text: clip(text, MAX_TEXT), count: group.length }))
      .sort(byCount);

  return {
    total: retrospectives.length,
    span: from && to ? spanBetween(from, to) : undefined,
    deviations: [...byType]
      .map(([type, { length }]) => ({ type, count: length, trend: trendOf(type, retrospectives) }))
      .sort(byCount),
    warnings: [
      ...[...byType].flatMap(([type, group]) =>
        type !== 'none' && recurs(group) ? deviationWarning(type, group, lessons) : [],
      ),
      ...[...byLesson]
        .filter(([lesson, group]) => lesson.kind !== 'workflow' && isAdvisable(lesson) && recurs(group))
        .map(([lesson, group]) => ({ ...warningOf(group, lesson.title, adviceOf(lesson)), lessonId: lesson.id })),
    ].sort(byCount),
    // Getting past a known mistake is that mistake's warning over again.
    positive: counted(
      groupAlike(retrospectives, (each) =>
        each.worked.filter((text) => !each.isUnread && !titles.some((title) => text.toLowerCase().startsWith(title))),
      ),
    ),
    lowConfidence: counted(groupByEach(retrospectives, (each) => each.lowConfidence)),
    skillWorthy: [...groupByEach(retrospectives, (each) => (each.pattern ? [each.pattern] : []))]
      .filter(([, group]) => isLive(group))
      .map(([name, group]): SkillWorthy => ({
        name,
        count: group.length,
        lastSeen: lastSeen(group),
        description: clip(group.at(-1)?.patternSummary ?? '', MAX_TEXT),
        status: 'none',
      })),
  };
}

/**
 * The skill-worthy patterns to list: those `computed` now, and those `listed` that somebody else added and that were
 * seen lately. Each has the status of its proposal, or else the one that it was listed with.
 */
export function mergeSkillWorthy(
  { computed, computedBefore }: { computed: readonly SkillWorthy[]; computedBefore: readonly string[] },
  listed: readonly SkillWorthy[],
  statuses: ReadonlyMap<string, Pick<SkillWorthy, 'status' | 'path'>>,
  retrospectives: readonly Retrospective[],
): SkillWorthy[] {
  const since = day(retrospectives.at(-WINDOW)?.timestamp ?? '');
  const own = [...computed.map(({ name }) => name), ...computedBefore];
  return [...computed, ...listed.filter(({ name, lastSeen }) => !own.includes(name) && lastSeen >= since)]
    .map((entry) => {
      const { status, path } = statuses.get(entry.name) ?? listed.find(({ name }) => name === entry.name) ?? entry;
      return { ...entry, status, path };
    })
    .sort(byCount);
}

function byCount(left: { count: number }, right: { count: number }): number {
  return right.count - left.count;
}

function deviationWarning(
  type: Exclude<DeviationType, 'none'>,
  group: Retrospective[],
  lessons: readonly Lesson[],
): PatternWarning {
  // A lesson that only repeats a landmine has a warning of its own, and says nothing of the type as a whole.
  const confirmed = group.findLast(
    (each) =>
      !each.inferred &&
      !each.isUnread &&
      each.lesson !== '' &&
      !lessons.some((lesson) => adviceOf(lesson) === each.lesson),
  );
  return warningOf(
    group,
    `${type}: ${DEVIATION_MEANINGS[type].toLowerCase()}`,
    confirmed?.lesson ?? DEFAULT_ACTIONS[type],
  );
}

function warningOf(group: Retrospective[], title: string, action: string): PatternWarning {
  const tags = tally(group.flatMap((each) => each.tags)).map(([tag]) => tag);
  return {
    title,
    count: group.length,
    lastSeen: lastSeen(group),
    action: clip(action, 2 * MAX_TEXT),
    tags: tags.slice(0, MAX_TAGS),
  };
}

function lastSeen(group: readonly Retrospective[]): string {
  return day(group.at(-1)?.timestamp ?? '');
}

/** Compares the latest retrospectives with as many before them. One occurrence more or less is no trend. */
function trendOf(type: DeviationType, retrospectives: readonly Retrospective[]): string {
  const size = Math.min(WINDOW, Math.floor(retrospectives.length / 2));
  if (size < 3) return 'too early to say';
  const within = (from: number, to?: number): number =>
    retrospectives.slice(from, to).filter((each) => each.deviationType === type).length;
  const change = within(-size) - within(-2 * size, -size);
  return change >= 2 ? 'rising' : change <= -2 ? 'falling' : 'steady';
}

/** A retrospective counts once for each distinct key that it has. */
function groupByEach<K>(
  retrospectives: readonly Retrospective[],
  keysOf: (each: Retrospective) => K[],
): Map<K, Retrospective[]> {
  const pairs = retrospectives.flatMap((each) => unique(keysOf(each)).map((key) => ({ key, each })));
  return new Map([...groupBy(pairs, ({ key }) => key)].map(([key, group]) => [key, group.map(({ each }) => each)]));
}

/** Groups statements that say nearly the same under the latest wording. Only recent ones start a group, as others are pruned. */
function groupAlike(
  retrospectives: readonly Retrospective[],
  textsOf: (each: Retrospective) => string[],
): Map<string, Retrospective[]> {
  const leaders: { text: string; stems: Set<string> }[] = [];
  const leaderOf = (text: string): (typeof leaders)[number] | undefined => {
    const stems = terms(text);
    return leaders.find((leader) => jaccard(leader.stems, stems) >= ALIKE);
  };
  for (const text of retrospectives.slice(-WINDOW).toReversed().flatMap(textsOf)) {
    if (!leaderOf(text)) leaders.push({ text, stems: terms(text) });
  }
  return groupByEach(retrospectives, (each) => textsOf(each).flatMap((text) => leaderOf(text)?.text ?? []));
}
