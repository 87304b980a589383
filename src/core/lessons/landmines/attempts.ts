// Learns how to see a mistake coming, and notices when what used to fail has begun to work.
import { groupBy, tally, unique } from '../../text/collections';
import { count, day } from '../../text/format';
import type { Found } from '../lesson';
import { isRefusal } from './cause';
import { conversationsIn, type Change, type Occurrence } from './failure';
import type { FailureFindings } from './findings';
import type { Fix } from './fixes';
import { fits, type Shape } from './shapes';
import type { Attempt } from './trigger';

type Success = Shape & { at: string; conversationId: string; agent: string };
/** The calls that worked, by program. */
type Successes = ReadonlyMap<string, readonly Success[]>;

export interface Foresight {
  attempts: Attempt[];
  /** The variables that set the failing calls apart from those that work. */
  conditions: string[];
  /** The calls that fail could be told by their shape, but calls of that shape mostly work. */
  contradicted: boolean;
  /** Why the lesson may no longer hold. */
  challenge?: string;
}

const MOST_ATTEMPTS = 6;

/** Indexes the successes of the programs that some lesson is about. */
export function indexSuccesses(
  findings: readonly Found<FailureFindings>[],
  occurrences: readonly Occurrence[],
): Successes {
  const index = new Map<string, Success[]>();
  for (const { shape, kind, name } of occurrences) index.set(kind === 'program' && name ? name : shape.program, []);
  for (const { conversation, found } of findings) {
    const { id: conversationId, agent } = conversation;
    for (const { program, marks, at } of found.worked)
      index.get(program)?.push({ program, marks: marks.split('\n'), at, conversationId, agent });
  }
  return index;
}

/** `sandboxed` mistakes are one agent's, so that another's successes say nothing of them. */
export function foresee(
  group: readonly Occurrence[],
  fix: Fix | undefined,
  successes: Successes,
  sandboxed: boolean,
): Foresight {
  const agents = new Set(group.map((each) => each.agent));
  const lastSeen = group.at(-1)?.at ?? '';
  const conditions = conditionsOf(group, successes);
  const drafts = group.flatMap((occurrence) => {
    const attempt = attemptOf(occurrence, fix?.change);
    return attempt ? [{ attempt: { ...attempt, has: [...attempt.has, ...conditions] }, occurrence }] : [];
  });
  const telling = [...groupBy(drafts, ({ attempt }) => JSON.stringify(attempt)).values()]
    .sort((left, right) => right.length - left.length)
    .slice(0, MOST_ATTEMPTS)
    .flatMap((same) => {
      const attempt = same[0]?.attempt;
      if (!attempt) return [];
      const failed = same.map(({ occurrence }) => occurrence);
      if (conversationsIn(failed) < 2 && !failed.some(({ kind }) => isRefusal(kind) || kind === 'path')) return [];
      const worked = (successes.get(attempt.program) ?? []).filter(
        (success) => (!sandboxed || agents.has(success.agent)) && fits(attempt, success),
      );
      const firstSeen = failed[0]?.at ?? '';
      // A way of calling that mostly worked in the same period foretells nothing.
      const meanwhile = distinct(worked.filter(({ at }) => at >= firstSeen && at <= lastSeen));
      const before = distinct(worked.filter(({ at }) => at < firstSeen));
      const foretells = meanwhile + before / 2 <= conversationsIn(failed) / 2;
      return foretells ? [{ attempt, failed, since: worked.filter(({ at }) => at > lastSeen) }] : [];
    });

  // Only the usual way of making the mistake can disprove it.
  const [usual] = telling;
  const since = usual && conversationsIn(usual.failed) * 2 >= conversationsIn(group) ? usual.since : [];
  // A program, flag or file either exists or does not, so one success disproves its absence.
  const absent = tally(group.map(({ kind }) => kind === 'program' || kind === 'path'))[0]?.[0];
  const challenged = distinct(since) >= (absent ? 1 : 2);
  return {
    attempts: telling.map(({ attempt }) => attempt),
    conditions: conditions.map((mark) => mark.slice('set:'.length)),
    contradicted: drafts.length > 0 && telling.length === 0,
    challenge: challenged
      ? `The call that used to fail has worked in ${count(distinct(since), 'conversation')} since it last failed on ${day(lastSeen)}.`
      : undefined,
  };
}

/** The marks of variables that every failing call set and most working calls did not, where the error does not explain itself. */
function conditionsOf(group: readonly Occurrence[], successes: Successes): string[] {
  const [first] = group;
  if (!first || group.some(({ kind }) => kind !== 'other' && kind !== 'code')) return [];
  const worked = successes.get(first.shape.program) ?? [];
  return unique(first.shape.marks).filter(
    (mark) =>
      mark.startsWith('set:') &&
      group.every(({ shape }) => shape.marks.includes(mark)) &&
      distinct(worked.filter(({ marks }) => !marks.includes(mark))) >
        distinct(worked.filter(({ marks }) => marks.includes(mark))),
  );
}

/** What about a failed call was wrong, as far as the cause and the fix tell. */
function attemptOf({ kind, name, noun, shape }: Occurrence, change: Change | undefined): Attempt | undefined {
  const { program, marks } = shape;
  const own = (prefix: string): string[] => marks.filter((mark) => mark.startsWith(prefix));
  const lacks = change ? marksOfFix(change) : [];
  if (kind === 'program' && name) return { program: name, has: ['bare'], lacks: [] };
  if (change?.kind === 'directory' || kind === 'directory') {
    return own('in:').length > 0 && kind !== 'directory'
      ? { program, has: [...own('does:'), ...own('in:')], lacks }
      : undefined;
  }
  if (kind === 'shell')
    return noun === 'glob' && marks.includes('glob') ? { program, has: ['glob'], lacks } : undefined;
  if (kind === 'size') return name ? { program, has: own('word:'), lacks: ['with:limit', 'with:offset'] } : undefined;
  if ((kind === 'usage' || kind === 'path' || kind === 'folder') && marks.includes(`word:${name}`)) {
    const scope = name?.startsWith('-') && !own('does:')[0]?.includes(' ') ? [] : own('does:');
    const subcommand = kind === 'usage' && !name?.startsWith('-');
    return { program, has: [...(subcommand ? [] : scope), `word:${name}`], lacks };
  }
  if (change?.kind === 'unwrap' || change?.kind === 'program')
    return { program, has: [...own('does:'), ...own('via:'), ...own('bare')], lacks };
  return lacks.length > 0 || (kind === 'blocked' && own('does:').length > 0)
    ? { program, has: own('does:'), lacks }
    : undefined;
}

function marksOfFix({ kind, value, text = '' }: Change): string[] {
  const marks: Partial<Record<Change['kind'], string>> = {
    wrap: `via:${value}`,
    variable: `set:${value}`,
    setting: `with:${value}`,
    escalate: `with:${text.split(':')[0]}`,
    add: `word:${value === "''" ? '' : value}`,
  };
  return marks[kind] ? [marks[kind]] : [];
}

function distinct(successes: readonly Success[]): number {
  return new Set(successes.map((success) => success.conversationId)).size;
}
