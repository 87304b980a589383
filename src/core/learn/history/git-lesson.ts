import { clip, day, inlineCode, quotation, shortHash, terms, unique } from '../../base';
import { givesOrder } from '../../calls';
import { changeKey, isoTime, type Commit } from '../../observe';
import type { Evidence } from '../evidence';
import type { Lesson } from '../lesson';
import { isQuotable, withoutMasks } from '../quotable';
import { commitWeight } from '../recency';
import { isProduct } from './kinds';
import { namesCause } from './reasons';
import { withoutNumbers, withoutPrefix } from './revert-message';

export interface GitLessonParts extends Pick<
  Lesson,
  'title' | 'rule' | 'doubt' | 'failing' | 'error' | 'fix' | 'paths' | 'cameBack'
> {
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
/** Half a subject could name another change, so a longer one is left out of a rule. */
const LONGEST_SUBJECT = 90;
/** A rule is one line of a file that agents load in every conversation. */
const LONGEST_REASON = 160;
const FIX_WORDS = terms('fix bug hotfix bugfix really actually properly still real revert add update');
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
    confidence: text.doubt ? 'candidate' : 'sure',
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
  const weight = commitWeight(Date.parse(newest) - Date.parse(lesson.lastSeen));
  return { ...lesson, score: Number((lesson.score * weight).toFixed(4)) };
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

/** A subject as it reads inside a sentence. Undefined when it is too long to give whole, or unfit to repeat. */
export function phrase(subject: string): string | undefined {
  const bare = bareSubject(subject);
  return isTellable(subject) && bare.length <= LONGEST_SUBJECT ? bare : undefined;
}

/** The change first, since every neighbour was reverted or fixed too. */
export function titleOf(change: string | undefined, paths: readonly string[], fate: string): string {
  const [file] = productFirst(paths);
  const lead = change?.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase());
  return `${lead ?? (file ? `${inlineCode(file)}: a change` : 'A change')} (${fate})`;
}

/** The words that say what a commit is about. */
export function topicOf({ subject }: Commit): Set<string> {
  return new Set([...terms(withoutPrefix(withoutNumbers(subject)))].filter((term) => !FIX_WORDS.has(term)));
}

/** Such as " in `src/a.ts`", or nothing when the change is spread too wide to name a place. */
export function placeOf(paths: readonly string[]): string {
  const main = paths.some(isProduct) ? paths.filter(isProduct) : paths;
  return main.length === 0 || main.length > 2 ? '' : ` in ${main.map(inlineCode).join(' and ')}`;
}

/** A subject as a quotation. Undefined when it may not be repeated to an agent. */
export function quoteSubject(subject: string): string | undefined {
  return isTellable(subject) ? quotation(bareSubject(subject), LONGEST_SUBJECT) : undefined;
}

/** Ends a rule with the commit's reason, when it gives one that may be repeated. */
export function because(reason: string): string {
  if (!isTellable(reason)) return '.';
  const whole = withoutMasks(reason);
  // A long sentence reads better without its asides, or its last clauses, than cut in the middle of one.
  const bare = whole.replace(/ \([^()]*\)/g, '');
  const clauses = /^(.{40,})(?:[,;:] | - | (?:and|so|which) )/.exec(bare.slice(0, LONGEST_REASON))?.[1] ?? '';
  const fitting = [whole, bare, namesCause(clauses) ? clauses : whole].find(({ length }) => length <= LONGEST_REASON);
  return `: ${quotation(fitting ?? whole, LONGEST_REASON)}`;
}

/** Whether words of a commit may be repeated to an agent. */
export function isTellable(words: string | null): boolean {
  return words !== null && words !== '' && isQuotable(withoutMasks(words)) && !givesOrder(words, 'commit');
}

function bareSubject(subject: string): string {
  const kind = /^(?:feat|fix|chore|refactor|perf|docs|tests?|build|ci|style|wip|types|dx)(?:\([^)]*\))?!?: +/i;
  return withoutNumbers(withoutMasks(subject)).replace(kind, '').replace(/\.$/, '') || withoutMasks(subject);
}

function productFirst(paths: readonly string[]): string[] {
  return unique([...paths.filter(isProduct), ...paths]);
}
