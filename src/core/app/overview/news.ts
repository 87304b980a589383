// What has changed since a person last looked.
import * as z from 'zod';
import { day } from '../../base';
import { isAdvisable, type Lesson } from '../../learn';
import type { Project } from '../../store';
import type { Rates, Trend } from '../../verify';
import { readTrends } from '../insights/trends';

/** Looks that are closer together than this are one visit, so that what is new does not vanish on a second glance. */
const VISIT_GAP_MS = 4 * 3_600_000;

/** What there was to see at one time. */
const Look = z.object({ at: z.string(), conversations: z.number(), lessonIds: z.array(z.string()) });
export type Look = z.infer<typeof Look>;

/** The editor keeps this, since it is one person's and one machine's. */
const Visits = z.object({ firstScannedAt: z.string(), since: Look, last: Look });
export type Visits = z.infer<typeof Visits>;

export interface Moved extends Pick<Lesson, 'id' | 'title'> {
  /** Absent for a revert or a note. */
  rates?: Rates;
}

export interface News {
  since: string;
  /** How many were read since. */
  conversations: number;
  fresh: Lesson[];
  /** The day from which rates are compared with those before. A day or two hold too few conversations for that. */
  ratesFrom: string;
  worse: Moved[];
  stopped: Moved[];
}

/** Adds a look to the visits that were `kept`. Those from before a Forget do not count. */
export function visitsWith(kept: unknown, firstScannedAt: string, look: Look): Visits {
  const visits = Visits.safeParse(kept).data;
  if (visits?.firstScannedAt !== firstScannedAt) return { firstScannedAt, since: look, last: look };
  const isAnotherVisit = Date.parse(look.at) - Date.parse(visits.last.at) > VISIT_GAP_MS;
  return { firstScannedAt, since: isAnotherVisit ? visits.last : visits.since, last: look };
}

/** What a scan has become sure of, and the person has not yet seen on the overview. */
export function unseenLessons(lessons: readonly Lesson[], kept: unknown): Lesson[] {
  const last = Visits.safeParse(kept).data?.last;
  return last ? freshSince(last, lessons) : [];
}

/** Undefined during the first visit, until something comes in. */
export function newsOf(project: Project, lessons: readonly Lesson[], { since, last }: Visits): News | undefined {
  const fresh = freshSince(since, lessons);
  const conversations = Math.max(0, last.conversations - since.conversations);
  const isLater = Date.parse(last.at) - Date.parse(since.at) > VISIT_GAP_MS;
  if (!isLater && conversations === 0 && fresh.length === 0) return undefined;
  const { trends, since: ratesFrom } = readTrends({ project }, { atLeastFrom: day(since.at), onlySure: true });
  const moved = (change: Trend['change']): Moved[] =>
    trends
      .filter((trend) => trend.change === change && !fresh.some(({ id }) => id === trend.lesson.id))
      .map(({ lesson: { id, title }, rates }) => ({ id, title, rates }));
  return {
    since: since.at,
    conversations,
    fresh,
    ratesFrom: day(ratesFrom),
    worse: moved('worse'),
    stopped: moved('stopped'),
  };
}

/** What the person wrote or confirmed is no news to them. */
function freshSince({ lessonIds }: Look, lessons: readonly Lesson[]): Lesson[] {
  const known = new Set(lessonIds);
  return lessons.filter(
    (lesson) =>
      isAdvisable(lesson) &&
      !lesson.confirmed &&
      !lesson.answered &&
      lesson.recordedBy !== 'person' &&
      ![lesson.id, ...lesson.aliases].some((id) => known.has(id)),
  );
}
