import { changeKey, isoTime, type Commit } from '../../observe/git/commit';
import { unique } from '../../text/collections';
import { clip, day } from '../../text/format';
import { shortHash } from '../../text/hash';
import { inlineCode } from '../../text/markdown';
import { quotation } from '../../text/quotation';
import type { Evidence } from '../evidence';
import type { Lesson } from '../lesson';
import { givesOrder, isQuotable, withoutMasks } from '../quotable';
import { isProduct } from './kinds';
import { DAY_SECONDS } from './lines';
import { withoutNumbers } from './revert-message';

export interface GitLessonParts extends Pick<Lesson, 'title' | 'rule' | 'failing' | 'error' | 'fix' | 'paths'> {
  /** What the id is made from. It must survive a rebase. */
  identity: string;
  /** The commits that showed the trouble, oldest first. */
  setbacks: Commit[];
  cited: [label: string, commit: Commit][];
  /** The score while it is new. */
  weight: number;
  /** Why it no longer applies, if it does not. */
  resolvedBecause?: string;
}

const MAX_PATHS = 20;
const LONGEST_SUBJECT = 90;
const LONGEST_REASON = 160;
const HALF_LIFE_SECONDS = 180 * DAY_SECONDS;
/** What an old lesson keeps of its weight. */
const FLOOR = 0.1;

export function gitLesson({
  identity,
  setbacks,
  cited,
  weight,
  resolvedBecause,
  paths,
  ...text
}: GitLessonParts): Lesson {
  const times = setbacks.map(({ committedAt }) => isoTime(committedAt)).sort();
  const once = cited.filter(([, commit], index) => cited.findIndex(([, other]) => other === commit) === index);
  return {
    id: `git-${shortHash(identity)}`,
    aliases: [],
    confidence: 'sure',
    kind: 'landmine',
    source: 'git',
    status: resolvedBecause ? 'resolved' : 'active',
    statusReason: resolvedBecause,
    ...text,
    scope: 'repository',
    occurrences: setbacks.length,
    days: unique(times.map(day)).length,
    firstSeen: times[0] ?? '',
    lastSeen: times.at(-1) ?? '',
    agents: [],
    score: weight,
    paths: productFirst(paths).slice(0, MAX_PATHS),
    evidence: once
      .sort(([, left], [, right]) => left.order - right.order)
      .map(([label, commit]) => commitEvidence(label, commit)),
    sightings: [],
  };
}

/** Lowers a lesson's score with its age, counted back from the project's newest activity. */
export function decayed(lesson: Lesson, newest: string): Lesson {
  const age = Math.max(0, Date.parse(newest) - Date.parse(lesson.lastSeen)) / 1000;
  return {
    ...lesson,
    score: Number((lesson.score * (FLOOR + (1 - FLOOR) / (1 + age / HALF_LIFE_SECONDS))).toFixed(4)),
  };
}

export function commitEvidence(label: string, { hash, committedAt, subject, body }: Commit): Evidence {
  return { ref: hash, timestamp: isoTime(committedAt), excerpt: clip(`${subject}\n\n${body}`.trim(), 600), label };
}

export function identityOf(kind: string, commit: Commit): string {
  return `${kind} ${changeKey(commit)}`;
}

export function shortId({ hash }: Pick<Commit, 'hash'>): string {
  return hash.slice(0, 8);
}

/** A subject as it reads inside a sentence. */
export function phrase(subject: string, limit = LONGEST_SUBJECT): string {
  const bare = withoutNumbers(withoutMasks(subject)).replace(
    /^(?:feat|fix|chore|refactor|perf|docs|tests?|build|ci|style|wip|types|dx)(?:\([^)]*\))?!?: +/i,
    '',
  );
  const clipped = clip(bare.replace(/\.$/, '') || withoutMasks(subject), limit);
  // A cut must not leave a code span open.
  return clipped.split('`').length % 2 === 0 ? `${clipped}\`` : clipped;
}

/** Such as " in `src/a.ts`", or nothing when the change is spread too wide to name a place. */
export function placeOf(paths: readonly string[]): string {
  const main = paths.some(isProduct) ? paths.filter(isProduct) : paths;
  return main.length === 0 || main.length > 2 ? '' : ` in ${main.map(inlineCode).join(' and ')}`;
}

/** A subject as a quotation. Undefined when it may not be repeated to an agent. */
export function quoteSubject(subject: string): string | undefined {
  return isTellable(subject) ? quotation(phrase(subject), LONGEST_SUBJECT + 1) : undefined;
}

/** Ends a rule with the commit's reason, when it gives one that may be repeated. */
export function because(reason: string): string {
  return isTellable(reason) ? `: ${quotation(withoutMasks(reason), LONGEST_REASON)}` : '.';
}

/** Whether words of a commit may be repeated to an agent. */
export function isTellable(words: string | null): boolean {
  return words !== null && words !== '' && isQuotable(withoutMasks(words)) && !givesOrder(words, 'commit');
}

function productFirst(paths: readonly string[]): string[] {
  return unique([...paths.filter(isProduct), ...paths]);
}
