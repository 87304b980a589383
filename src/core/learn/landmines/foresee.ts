// Holds a mistake against the calls that worked: to see it coming, and to notice when what used to fail has begun to work.
import { count, groupBy, indexBy, remember, tally, unique } from '../../base';
import { kindNamed } from '../../calls';
import type { Found } from '../lesson';
import { conversationsIn, kindOf, type Change, type Occurrence, type Worked } from './failure';
import { fits, type Shape } from './shapes';
import type { Attempt } from './trigger';

/** One way of calling a program, with the times that it worked. */
export interface Success extends Shape {
  uses: Use[];
}
interface Use {
  at: string;
  conversationId: string;
  agent: string;
}
/** The ways of calling a program that worked, or those of them that have a mark. */
export type Successes = (program: string, mark?: string) => readonly Success[];

export interface Foresight {
  attempts: Attempt[];
  /** The mark that sets the failing calls apart from like ones that work, such as `set:GOOS`. */
  condition?: string;
  /** The cure changes the call, though calls just like the failing ones mostly work. */
  contradicted: boolean;
  /** Why the lesson may no longer hold. */
  challenge?: string;
}

const MOST_ATTEMPTS = 6;
const CHANGES_CALL = /^(?:add|drop|value|instead|widen|wrap|environment|unwrap|program|variable|setting)$/;
/** A lesson is challenged when so long a run of successes would be this unlikely if it still held. */
const UNLIKELY = 0.12;

export function indexSuccesses(clues: readonly Found<{ worked: Worked[] }>[]): Successes {
  const byProgram = new Map<string, Map<string, Use[]>>();
  for (const { conversation, found } of clues) {
    for (const { program, marks, at } of found.worked) {
      const ways = byProgram.get(program) ?? new Map<string, Use[]>();
      const uses = ways.get(marks) ?? [];
      if (uses.length === 0) byProgram.set(program, ways.set(marks, uses));
      uses.push({ at, conversationId: conversation.id, agent: conversation.agent });
    }
  }
  const indexOf = remember((program) => {
    const all = [...(byProgram.get(program) ?? [])].map(([marks, uses]) => ({
      program,
      marks: marks.split('\n'),
      uses,
    }));
    return { all, byMark: indexBy(all, ({ marks }) => unique(marks)) };
  });
  return (program, mark) => (mark === undefined ? indexOf(program).all : (indexOf(program).byMark.get(mark) ?? []));
}

/** A `sandboxed` mistake is one agent's, so that another's successes say nothing of it. */
export function foresee(
  group: readonly Occurrence[],
  change: Change | undefined,
  successes: Successes,
  sandboxed: boolean,
): Foresight {
  const agents = new Set(group.map((each) => each.agent));
  const lastSeen = group.at(-1)?.at ?? '';
  // A conversation that took the step first has followed the lesson, and does not disprove it.
  const [stepProgram = ''] = change?.kind === 'step' ? change.value.split(' ') : [];
  const prepared = successes(stepProgram, `does:${change?.value}`).flatMap(({ uses }) => uses);
  const following = new Set(prepared.map((each) => each.conversationId));
  const drafts = group.flatMap((occurrence) => {
    const attempt = attemptOf(occurrence, change);
    return attempt ? [{ attempt, occurrence }] : [];
  });
  const weighed = [...groupBy(drafts, ({ attempt }) => JSON.stringify(attempt)).values()]
    .sort((left, right) => right.length - left.length)
    .slice(0, MOST_ATTEMPTS)
    .flatMap((same) => {
      const [attempt, failed] = [same[0]?.attempt, same.map(({ occurrence }) => occurrence)];
      if (!attempt || (conversationsIn(failed) < 2 && kindOf(failed).fault !== 'call')) return [];
      const firstSeen = failed[0]?.at ?? '';
      /** Counts the conversations in which like calls worked: `against` up to the last failure, and `since` after it. */
      const tally = (condition?: string): { against: number; since: number } => {
        const [before, earlier, later] = [new Set<string>(), new Set<string>(), new Set<string>()];
        for (const way of successes(attempt.program, condition ?? attempt.has.at(-1))) {
          if (!fits(attempt, way)) continue;
          for (const { at, conversationId, agent } of way.uses) {
            if ((sandboxed && !agents.has(agent)) || following.has(conversationId)) continue;
            (at > lastSeen ? later : earlier).add(conversationId);
            if (at < firstSeen && at <= lastSeen) before.add(conversationId);
          }
        }
        return { against: earlier.size - before.size / 2, since: later.size };
      };
      const overall = tally();
      const isClear = overall.against <= conversationsIn(failed) / 2;
      // A condition has to set aside most of the calls that work.
      const most = Math.min(conversationsIn(failed), overall.against / 2);
      const condition = isClear ? undefined : sharedMarks(failed).find((mark) => tally(mark).against <= most);
      const has = condition ? [...attempt.has, condition] : attempt.has;
      return [
        {
          attempt: { ...attempt, has },
          failed,
          condition,
          foretells: isClear || condition !== undefined,
          ...(condition ? tally(condition) : overall),
        },
      ];
    });

  const [usual] = weighed;
  const foresight: Foresight = {
    attempts: weighed.filter((each) => each.foretells && isTelling(each.attempt, group)).map((each) => each.attempt),
    condition: usual?.condition,
    contradicted:
      (CHANGES_CALL.test(change?.kind ?? '') || kindOf(group).name === 'path') &&
      usual !== undefined &&
      !weighed.some((each) => each.foretells),
  };
  // Only the usual way of making the mistake can disprove it.
  if (!usual || conversationsIn(usual.failed) * 2 < conversationsIn(group)) return foresight;
  const { since } = usual;
  const { name: kind, fault } = kindOf(group);
  const clean = (usual.against + 1) / (usual.against + conversationsIn(usual.failed) + 1);
  // A program or a file either exists or does not, so one success disproves its absence.
  const disproved =
    /^(?:program|path)$/.test(kind) && usual.foretells
      ? since > 0
      : since > 1 && clean ** since < (usual.foretells ? UNLIKELY : UNLIKELY ** 3);
  if (!disproved || (fault === 'source' && !usual.foretells)) return foresight;
  const challenge = `The call that used to fail has worked in ${count(since, 'conversation')} since it last failed.`;
  return { ...foresight, challenge };
}

/** The marks that nearly all failing calls have, the ones that say most about a call first. */
function sharedMarks(failed: readonly Occurrence[]): string[] {
  const order = (mark: string): number => ['script', 'set', 'word', 'in'].indexOf(mark.replace(/:.*/, ''));
  return tally(failed.flatMap(({ shape }) => unique(shape.marks)))
    .filter(([mark, uses]) => uses >= 0.75 * failed.length && order(mark) >= 0 && conversationsIn(failed) > 1)
    .map(([mark]) => mark)
    .sort((left, right) => order(left) - order(right) || (left.startsWith('word:') ? right.length - left.length : 0));
}

/** A command that fails until some step was taken, or until the code is right, is no mistake to run. */
function isTelling({ has, lacks }: Attempt, group: readonly Occurrence[]): boolean {
  return lacks.length > 0 || has.some((mark) => !mark.startsWith('does:')) || kindOf(group).fault === 'call';
}

/** What about a failed call was wrong, as far as the cause and the cure tell. */
function attemptOf({ kind, name, noun, shape }: Occurrence, change: Change | undefined): Attempt | undefined {
  const { program, marks } = shape;
  const own = (...prefixes: string[]): string[] =>
    marks.filter((mark) => prefixes.some((each) => mark.startsWith(each)));
  const lacks = change ? marksOf(change) : [];
  if (
    kind === 'program' &&
    name &&
    marks.includes('bare') &&
    (change?.kind !== 'step' || /^(?:source|\.) /.test(change.value))
  )
    return { program: name, has: ['bare'], lacks: [] };
  if (kind === 'shell')
    return noun === 'glob' && marks.includes('glob') ? { program, has: ['glob'], lacks } : undefined;
  if (kind === 'size') return name ? { program, has: own('word:'), lacks: ['with:limit', 'with:offset'] } : undefined;
  if (kindNamed(kind).isCommonplace || kind === 'windows' || noun === 'operand') return undefined;
  if (change?.kind === 'directory') return { program, has: own('does:', 'in:'), lacks };
  if (marks.includes(`word:${name}`) && /^(?:usage|dialect|path)$/.test(kind)) {
    const isSubcommand = kind === 'usage' && !name?.startsWith('-');
    return { program, has: [...(isSubcommand ? [] : own('does:')), `word:${name}`], lacks };
  }
  if (own('does:').length === 0 || kind === 'path') return undefined;
  const wrong = change?.kind === 'drop' ? change.value : change?.kind === 'replace' ? change.from : undefined;
  if (wrong)
    return marks.includes(`word:${wrong}`) ? { program, has: [...own('does:'), `word:${wrong}`], lacks } : undefined;
  return {
    program,
    has: /unwrap|environment|program/.test(change?.kind ?? '') ? own('does:', 'via:', 'bare') : own('does:'),
    lacks,
  };
}

function marksOf({ kind, value, text = '' }: Change): string[] {
  const marks: Partial<Record<Change['kind'], string>> = {
    wrap: `via:${value}`,
    variable: `set:${value}`,
    setting: `with:${value}`,
    escalate: `with:${text.split(':')[0]}`,
    add: `word:${value === "''" ? '' : value}`,
  };
  return marks[kind] ? [marks[kind]] : [];
}
