import { clip, oneLine, shortHash, truncate } from '../../base';
import { maskSecrets } from '../../store';

/** A commit as git reports it, with the secrets in its message masked. Times are in seconds. */
export interface Commit {
  hash: string;
  parents: string[];
  /** The author's address, in lower case. */
  author: string;
  /** Left out when it is the author's. */
  committer?: string;
  bot?: true;
  authoredAt: number;
  committedAt: number;
  subject: string;
  body: string;
  /** The {@link subjectKey} of each commit that its whole body lists, as a squash's does. */
  listed?: string[];
  /** The index of the first tip that holds it; 0 is the default branch. Set by `readLog`, like the next. */
  tip: number;
  /** Its place in the history, which rises from parent to child. */
  order: number;
}

/** Fields are parted by newlines, which only the last can hold. Use it with `-z`. */
export const LOG_FORMAT = '--format=%H%n%P%n%an%n%ae%n%ce%n%at%n%ct%n%B';

/** Ids are made from the subject as it is cut here, so this must stay. */
const MAX_SUBJECT = 300;
const MAX_BODY = 4000;
/** Most subjects are one tidy line already, and there can be a hundred thousand of them. */
const UNTIDY = /[^ -~]| {2}/;
const BOT = /\[bot\]|\b(?:dependabot|renovate|greenkeeper|github-actions|pre-commit-ci)\b|[ -]bot(?:@| <)/i;
/** A forge lists a squash's commits as bullets, and git as it would log them. */
const LISTED = /^(?:\* |Date: .*\n\n {4})(\S.*)/gm;
const MAX_LISTED = 250;
/** The last second of the year 9999. Git accepts later dates, which have no ordinary ISO form. */
const LATEST = 253_402_300_799;

/** Parses `git log -z` in {@link LOG_FORMAT}. A body is kept only where `keepsBody` asks for it. */
export function parseLog(output: string, keepsBody: (message: string, index: number) => boolean): Commit[] {
  return output.split('\0').flatMap((record, index) => {
    const fields = /^([0-9a-f]{40,64})\n([^\n]*)\n([^\n]*)\n([^\n]*)\n([^\n]*)\n([^\n]*)\n([^\n]*)\n/.exec(record);
    if (!fields) return [];
    const [header, hash = '', parents, name, author = '', committer = '', authoredAt, committedAt] = fields;
    const message = record.slice(header.length).trimStart();
    const gap = message.search(/\n[ \t\r]*\n/);
    const subject = maskSecrets((gap < 0 ? message : message.slice(0, gap)).trimEnd());
    const body = gap >= 0 && keepsBody(message, index) ? message.slice(gap).replaceAll('\r', '').trim() : '';
    return {
      hash,
      parents: parents ? parents.split(' ') : [],
      author: author.toLowerCase(),
      committer: committer === author ? undefined : committer.toLowerCase(),
      bot: BOT.test(`${name} <${author}>`) || undefined,
      authoredAt: secondsFrom(authoredAt),
      committedAt: secondsFrom(committedAt),
      subject: truncate(UNTIDY.test(subject) ? oneLine(subject) : subject, MAX_SUBJECT),
      body: body && clip(maskSecrets(body), MAX_BODY),
      listed: listedIn(body),
      tip: 0,
      order: 0,
    };
  });
}

export function isoTime(seconds: number): string {
  return new Date(seconds * 1000).toISOString();
}

/** The same for a commit and its rebased or cherry-picked copies. */
export function changeKey({ author, authoredAt, subject }: Pick<Commit, 'author' | 'authoredAt' | 'subject'>): string {
  return `${author} ${authoredAt} ${subject}`;
}

/** Stands for a subject where only comparing it matters. */
export function subjectKey(subject: string): string {
  return shortHash(oneLine(subject)).slice(0, 8);
}

function listedIn(body: string): string[] | undefined {
  const listed = body ? [...body.matchAll(LISTED)].slice(0, MAX_LISTED) : [];
  return listed.length > 0 ? listed.map(([, subject = '']) => subjectKey(subject)) : undefined;
}

function secondsFrom(field: string | undefined): number {
  return Math.min(Math.max(Number(field) || 0, 0), LATEST);
}
