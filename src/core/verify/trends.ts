// Which lessons are new, worse or gone since a date. Like a scorecard, this is an observation and not an effect.
import { compareText } from '../base';
import { isOpen, type Lesson } from '../learn';
import type { ConversationSummary } from '../observe';
import { SMALL_SAMPLE, tallyOf, type Tally } from './scorecard';
import { trialsOf, type HadChance } from './scorecards';

/** The time before the date is as long as the time since, or longer until it holds this many conversations. */
const LEAST_BASELINE = 30;
/** A rate has to move by this factor, and by this share of the conversations, to be called a change. */
const LEAST_FACTOR = 1.5;
const LEAST_SHIFT = 0.05;
/** A mistake has stopped or become rarer only when its earlier rate would have brought it this many times more. */
const LEAST_MISSED = 2;
/** A difference that luck alone gives more often than this is marked. */
const LUCK = 0.05;

export interface Trend {
  lesson: Lesson;
  /** `stopped` and `resolved` are both fixed: by the count, or by somebody's word. `unclear`: not seen since, with too few chances to tell. */
  change: 'new' | 'worse' | 'stopped' | 'resolved' | 'better' | 'same' | 'unclear';
  /** Absent for a revert or a note, whose mistake cannot be seen in a conversation. */
  rates?: Rates;
}

export interface Rates {
  before: Tally;
  after: Tally;
  /** A side has few chances, as on a scorecard. */
  smallSample: boolean;
  /** The two rates do not differ by more than luck would often give. */
  couldBeLuck: boolean;
}

/** The conversations that are compared, oldest first. One that was under way at the date counts as before. */
export interface Periods {
  since: string;
  before: ConversationSummary[];
  after: ConversationSummary[];
}

interface Observed {
  hadChance: HadChance;
  /** When a person last marked it as resolved. */
  resolvedAt(lesson: Lesson): string | undefined;
}

export function periodsOf(conversations: readonly ConversationSummary[], since: string): Periods {
  const ordered = conversations.toSorted((left, right) => compareText(left.startedAt, right.startedAt));
  const earlier = ordered.filter(({ startedAt }) => startedAt < since);
  const after = ordered.slice(earlier.length);
  const from = 2 * Date.parse(since) - Date.parse(after.at(-1)?.startedAt ?? since);
  const within = earlier.filter(({ startedAt }) => Date.parse(startedAt) >= from).length;
  return { since, before: earlier.slice(-Math.max(within, LEAST_BASELINE)), after };
}

/** Most frequent first. A lesson that was dismissed, or that came up in neither period, has no trend; nor has a workflow, which is no mistake. */
export function trendsOf(lessons: readonly Lesson[], periods: Periods, observed: Observed): Trend[] {
  const weight = ({ rates, change }: Trend): number =>
    (/^(?:new|worse|same)$/.test(change) ? rates?.after.mistakes : rates?.before.mistakes) ?? 0;
  return lessons
    .filter(({ kind, status }) => kind !== 'workflow' && status !== 'dismissed')
    .flatMap((lesson): Trend | [] => {
      const rates = lesson.source === 'transcript' ? ratesOf(lesson, periods, observed.hadChance) : undefined;
      const isResolved = !isOpen(lesson) && (observed.resolvedAt(lesson) ?? '') >= periods.since;
      const change = isResolved
        ? 'resolved'
        : rates
          ? changeIn(lesson, rates, periods)
          : changeByDates(lesson, periods);
      return change ? { lesson, change, rates } : [];
    })
    .sort((left, right) => weight(right) - weight(left) || compareText(left.lesson.id, right.lesson.id));
}

function ratesOf(lesson: Lesson, periods: Periods, hadChance: HadChance): Rates {
  const tally = (among: ConversationSummary[]): Tally => tallyOf(trialsOf(lesson, among, hadChance, () => false));
  const [before, after] = [tally(periods.before), tally(periods.after)];
  return {
    before,
    after,
    smallSample: Math.min(before.chances, after.chances) < SMALL_SAMPLE,
    couldBeLuck: (rateOf(after) > rateOf(before) ? luckOf(after, before) : luckOf(before, after)) > LUCK,
  };
}

function changeIn(lesson: Lesson, { before, after }: Rates, periods: Periods): Trend['change'] | undefined {
  const [was, is] = [rateOf(before), rateOf(after)];
  // One mistake gives no rate to fall from.
  const hasFallen = before.mistakes >= 2 && was * after.chances - after.mistakes >= LEAST_MISSED;
  if (after.mistakes === 0) {
    if (before.mistakes === 0) return undefined;
    if (hasFallen) return 'stopped';
    return isOpen(lesson) ? 'unclear' : undefined;
  }
  const later = new Set(periods.after.map(({ id }) => id));
  if (lesson.sightings.every(({ conversationId }) => later.has(conversationId))) return 'new';
  if (after.mistakes >= 2 && is >= was * LEAST_FACTOR && is - was >= LEAST_SHIFT) return 'worse';
  return hasFallen && was >= is * LEAST_FACTOR && was - is >= LEAST_SHIFT ? 'better' : 'same';
}

/** A change that was reverted before the date and again since has got worse. */
function changeByDates(lesson: Lesson, { since }: Periods): Trend['change'] | undefined {
  const isSince = (at: string): boolean => Date.parse(at) >= Date.parse(since);
  if (!isOpen(lesson) || !isSince(lesson.lastSeen)) return undefined;
  return lesson.occurrences > 1 && !isSince(lesson.firstSeen) ? 'worse' : 'new';
}

function rateOf({ chances, mistakes }: Tally): number {
  return chances === 0 ? 0 : mistakes / chances;
}

/** How often at least this many of the mistakes would fall on the higher side if the sides were alike: Fisher's exact test. */
function luckOf(higher: Tally, lower: Tally): number {
  const mistakes = higher.mistakes + lower.mistakes;
  const all = logChoose(higher.chances + lower.chances, mistakes);
  let total = 0;
  for (let here = higher.mistakes; here <= Math.min(mistakes, higher.chances); here += 1)
    total += Math.exp(logChoose(higher.chances, here) + logChoose(lower.chances, mistakes - here) - all);
  return total;
}

function logChoose(from: number, taken: number): number {
  let total = 0;
  for (let step = 1; step <= taken; step += 1) total += Math.log((from - taken + step) / step);
  return total;
}
