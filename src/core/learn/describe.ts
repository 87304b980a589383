import { count, duration, localDay, sum } from '../base';
import type { Lesson } from './lesson';

const NO_REASON = 'The evidence does not show both its cause and its cure.';
const RECORDERS = { person: 'added by hand', agent: 'recorded by an agent', reflection: 'from a reflection' };

/** How much stands behind a lesson, such as "12 conversations", "4 of 5 people, 11 conversations" or "added by hand". */
export function describeSupport(
  lesson: Pick<Lesson, 'source' | 'occurrences' | 'recordedBy' | 'imported' | 'shared' | 'team'>,
): string {
  if (isOnlyShared(lesson)) return 'shared by the team';
  if (lesson.imported && lesson.source === 'manual') return 'imported';
  if (lesson.source === 'manual') return RECORDERS[lesson.recordedBy ?? 'person'];
  const amount = count(lesson.occurrences, lesson.source === 'git' ? 'commit' : 'conversation');
  return lesson.team ? `${lesson.team.people} of ${count(lesson.team.of, 'person', 'people')}, ${amount}` : amount;
}

/** An agent recorded it or a model worded it, and no person has seen that yet. */
export function isUnread({ recordedBy, seen, answered }: Pick<Lesson, 'recordedBy' | 'seen' | 'answered'>): boolean {
  return answered ? !answered.seen : recordedBy === 'agent' && seen !== true;
}

/** Why a candidate is no more than that. Undefined for a sure lesson. */
export function describeDoubt({ confidence, doubt }: Pick<Lesson, 'confidence' | 'doubt'>): string | undefined {
  return confidence === 'candidate' ? (doubt ?? NO_REASON) : undefined;
}

/** What a lesson's sightings cost in all. */
export function wasteOf({ sightings }: Pick<Lesson, 'sightings'>): { calls: number; milliseconds: number } {
  return {
    calls: sum(sightings.map((each) => each.wastedCalls)),
    milliseconds: sum(sightings.map((each) => each.wastedMs)),
  };
}

export function describeWaste(lesson: Pick<Lesson, 'sightings'>): string {
  return describeLoss(wasteOf(lesson));
}

/** Such as "12 calls and 8 min". */
export function describeLoss({ calls, milliseconds }: ReturnType<typeof wasteOf>): string {
  return count(calls, 'call') + (milliseconds >= 1000 ? ` and ${duration(milliseconds)}` : '');
}

/** Whether a lesson's rule says more than its title. */
export function addsToTitle({ title, rule }: Pick<Lesson, 'title' | 'rule'>): boolean {
  return rule !== title && rule.replace(/[.。]$/, '') !== title;
}

/** A rule without its restatement of the title, for places that show the title just above it. */
export function afterTitle({ title, action: rule }: { title: string; action: string }): string {
  if (rule.startsWith(`${title}. `)) return rule.slice(title.length + 2);
  if (rule.endsWith(`; ${title}.`)) return `${rule.slice(0, -title.length - 3)}.`;
  return rule.startsWith(`${title}, which `) ? `It${rule.slice(`${title}, which`.length)}` : rule;
}

/** A sentence that is stored names no day, since that depends on the reader's time zone. */
export function describeConfirmation(
  { at, reworded, byScript }: NonNullable<Lesson['confirmed']>,
  isStored = false,
): string {
  const when = isStored ? '' : ` on ${localDay(at)}`;
  if (byScript) return `This was confirmed by a script${when}, so nobody may have read it.`;
  return `You ${reworded ? 'worded' : 'confirmed'} this${when}.`;
}

/** It is known here from the team's file alone, and so has no count and no date. */
export function isOnlyShared({ shared, source }: Pick<Lesson, 'shared' | 'source'>): boolean {
  return shared !== undefined && source === 'manual';
}
