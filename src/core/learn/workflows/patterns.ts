import { compareText, groupBy, sum } from '../../base';
import type { Found } from '../lesson';
import { countConversations } from '../recurrence';
import type { Run } from './clues';
import { STAGING, fileOf, isHandover } from './steps';
import { hasUsualForm } from './template';
import { isCheck, isTest } from './wording';

type SeenRun = Run & Pick<Found<unknown>, 'conversation'>;

/** Steps that keep being done together, in their usual order, with the runs that did them all. */
export interface Pattern {
  /** Its most essential step. Others come and go as conversations arrive, so the lesson is known by this one. */
  anchor: string;
  keys: string[];
  runs: SeenRun[];
}

/** Steps that went together in fewer conversations may have done so by chance. */
const MIN_CONVERSATIONS = 3;
/** Staging apart. A longer run is a whole piece of work, and no routine. */
export const MAX_STEPS = 8;
/** A step belongs to a procedure when at least this share of the conversations that did the rest did it too. */
const BELONGS = 0.5;
const ALWAYS = 0.75;

/**
 * Grows a pattern from each step, commonest first. A step that a pattern has taken starts no other, and a later
 * pattern must do something of its own, so one procedure is not reported again with a step more or less.
 */
export function findPatterns(runs: readonly SeenRun[]): Pattern[] {
  const taken = new Set<string>();
  const checked = new Set<string>();
  let patterns: Pattern[] = [];
  for (const seed of commonSteps(runs)) {
    if (taken.has(seed.key) || isHandover(seed.key)) continue;
    const pattern = grow({ anchor: seed.key, keys: [seed.key], runs: seed.runs }, taken, seed.conversations);
    if (!isNew(pattern, taken, checked)) continue;
    const own = pattern.keys.filter((key) => !taken.has(key));
    const inherited = patterns.find((earlier) => completes(pattern, earlier))?.anchor;
    const anchor = inherited ?? own.find(isDeed) ?? own.find(isTest) ?? seed.key;
    pattern.keys.forEach((key) => taken.add(key));
    if (isCheck(seed.key)) seed.runs.forEach(({ conversation }) => checked.add(conversation.id));
    patterns = patterns.filter((earlier) => !completes(pattern, earlier));
    patterns.push({ ...pattern, anchor, keys: usualOrder(pattern) });
  }
  return patterns;
}

/** `checked` holds the conversations that ran a routine of checks which is already known. */
function isNew({ keys, runs }: Pattern, taken: ReadonlySet<string>, checked: ReadonlySet<string>): boolean {
  const particular = keys.filter((key) => !isHandover(key));
  const own = particular.filter((key) => !taken.has(key));
  // One check and then a commit is what everybody does, and checks run beside known ones are the same routine.
  const beside = runs.filter(({ conversation }) => checked.has(conversation.id));
  if (own.every(isCheck)) return own.length >= 2 && beside.length * 2 < runs.length;
  return (
    keys.length >= 2 &&
    own
      .filter(isDeed)
      .every((key) => hasUsualForm(runs.flatMap(({ steps }) => steps.filter((step) => step.key === key))))
  );
}

/** Whether a pattern holds all that an earlier one was about, as adding a package and tidying up holds tidying up. */
function completes(pattern: Pattern, earlier: Pattern): boolean {
  const essence = earlier.keys.filter(isDeed);
  return essence.length > 0 && essence.every((key) => pattern.keys.includes(key));
}

/** A step that changes something, where a check or a commit could follow any change. */
export function isDeed(key: string): boolean {
  return !isCheck(key) && !isHandover(key);
}

function grow(pattern: Pattern, taken: ReadonlySet<string>, seedConversations: number): Pattern {
  const needed = Math.max(countConversations(pattern.runs) * BELONGS, seedConversations / 3);
  const seed = pattern.anchor;
  const neededFor = (key: string): number => {
    // A routine of checks goes with every kind of work, and must not adopt whichever kind was commonest.
    if (isDeed(key) && !isDeed(seed)) return seedConversations * ALWAYS;
    // Checks that follow an edit of a document are checks of the code beside it.
    return isCheck(key) && /\.(?:md|rst)$/.test(fileOf(seed) ?? '') ? Infinity : needed;
  };
  const candidates = commonSteps(pattern.runs).filter(
    ({ key, conversations }) => conversations >= neededFor(key) && !pattern.keys.includes(key),
  );
  // Steps of other patterns come last: they are done so often that they would crowd out this one's own.
  const next =
    candidates.find(({ key }) => !taken.has(key) && !isHandover(key) && isDeed(key) === isDeed(seed)) ?? candidates[0];
  if (!next || pattern.keys.length >= MAX_STEPS) return pattern;
  return grow({ ...pattern, keys: [...pattern.keys, next.key], runs: next.runs }, taken, seedConversations);
}

function commonSteps(runs: readonly SeenRun[]): { key: string; runs: SeenRun[]; conversations: number }[] {
  const uses = groupBy(
    runs.flatMap((run) => run.steps.map(({ key }) => ({ key, run }))),
    ({ key }) => key,
  );
  return [...uses]
    .map(([key, all]) => ({ key, runs: all.map(({ run }) => run) }))
    .map((step) => ({ ...step, conversations: countConversations(step.runs) }))
    .filter(({ key, conversations }) => key !== STAGING && conversations >= MIN_CONVERSATIONS)
    .sort((left, right) => right.conversations - left.conversations || compareText(left.key, right.key));
}

function usualOrder({ keys, runs }: Pattern): string[] {
  const orders = runs.map(({ steps }) => steps.map(({ key }) => key).filter((key) => keys.includes(key)));
  const lateness = new Map(keys.map((key) => [key, sum(orders.map((order) => order.indexOf(key)))]));
  return keys.toSorted((left, right) => (lateness.get(left) ?? 0) - (lateness.get(right) ?? 0));
}
