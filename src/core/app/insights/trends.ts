import { ForgeError, day } from '../../base';
import { isOnlyShared, isSure, readLessons, resolutionsIn } from '../../learn';
import { listConversations, readEpisodes, type ConversationSummary } from '../../observe';
import { SMALL_SAMPLE, periodsOf, trendsOf, type Periods, type Trend } from '../../verify';
import type { Context } from '../context';
import { chancesOf } from './chances';

const MOST_WEEKS = 4;
const ENOUGH_CONVERSATIONS = 20;
const DAY_MS = 86_400_000;

export interface Trends extends Periods {
  /** The project's newest activity. Absent when it has none. */
  until?: string;
  /** Of sure lessons and candidates alike, in their own words. */
  trends: Trend[];
}

/** Days are in UTC, as `YYYY-MM-DD`. */
interface Request {
  /** The default counts back from the project's newest activity. */
  since?: string;
  /** The default reaches back to this day at least. */
  atLeastFrom?: string;
  onlySure?: boolean;
}

export function readTrends({ project }: Pick<Context, 'project'>, request: Request = {}): Trends {
  const { since, atLeastFrom, onlySure } = request;
  const given = since === undefined ? undefined : startOfDay(since);
  const conversations = listConversations(project);
  // A file's time is that of the checkout, so a lesson that is known only from one has no date.
  const lessons = readLessons(project).filter((lesson) => !isOnlyShared(lesson) && (!onlySure || isSure(lesson)));
  const times = [...conversations, ...readEpisodes(project)].map(({ endedAt }) => Date.parse(endedAt) || 0);
  const newest = times.length > 0 ? new Date(times.reduce((left, right) => Math.max(left, right))) : undefined;
  const usual = defaultSince(newest ?? project.now(), conversations);
  const periods = periodsOf(
    conversations,
    given ?? (atLeastFrom && atLeastFrom < usual ? startOfDay(atLeastFrom) : usual),
  );
  // All the conversations are given, since the cache of chances keeps only those that it was last asked about.
  const hadChance = chancesOf(project, lessons, conversations);
  const trends = trendsOf(lessons, periods, { hadChance, resolvedAt: resolutionsIn(project) });
  return { ...periods, until: newest?.toISOString(), trends };
}

/** The fewest weeks that hold enough conversations to give rates, unless that leaves too few to compare them with. */
function defaultSince(newest: Date, conversations: readonly ConversationSummary[]): string {
  const start = (weeks: number): string =>
    startOfDay(day(new Date(newest.getTime() - (weeks * 7 - 1) * DAY_MS).toISOString()));
  const held = (weeks: number): number => conversations.filter(({ startedAt }) => startedAt >= start(weeks)).length;
  const needsMore = (weeks: number): boolean =>
    held(weeks) === 0 || (held(weeks) < ENOUGH_CONVERSATIONS && conversations.length - held(weeks + 1) >= SMALL_SAMPLE);
  let weeks = 1;
  while (weeks < MOST_WEEKS && needsMore(weeks)) weeks += 1;
  return start(weeks);
}

function startOfDay(typed: string): string {
  const start = `${typed}T00:00:00.000Z`;
  // JavaScript takes the 30th of February for a day in March.
  if (/^\d{4}-\d\d-\d\d$/.test(typed) && new Date(start).toJSON() === start) return start;
  throw new ForgeError('wrong_call', `"${typed}" is not a date. Write it as YYYY-MM-DD, such as 2026-03-01.`);
}
