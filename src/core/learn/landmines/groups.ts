// Sorts the failures of all conversations into groups of one cause each.
import { compareText, groupBy, rememberFor, tally } from '../../base';
import { isInProject, isLeftover, kindNamed } from '../../calls';
import type { Found } from '../lesson';
import type { FailureClues } from './clues';
import { changesOf, curesOf, findCure, likeliestCure } from './cure';
import { callKey, changeKey, conversationsIn, kindOf, typicalOf, type Change, type Occurrence } from './failure';

/** Failures that one of these changes cures have one cause, however different their messages. */
const REVEALS_CAUSE =
  /^(?:escalate|unwrap|wrap|environment|program|variable|replace|move|step|value|add|widen|instead|directory)$/;

export interface Grouping {
  groups: Occurrence[][];
  /** Text that runs print without failing. */
  printed: Occurrence[][];
  /** Failures of one kind that have nothing else in common. */
  scattered: Occurrence[][];
  /** The failures whose cause only one conversation met. */
  lone: Occurrence[];
}

export const groupFailures = rememberFor((clues: readonly Found<FailureClues>[]): Grouping => {
  const calls = withoutHabits(distinctCalls(clues));
  const byKey = groupBy(calls.flat(), (each) => each.key);
  const printed = new Set([...byKey].flatMap(([key, group]) => (isMerelyPrinted(group) ? key : [])));
  const failed = calls.map((causes) => causes.filter((each) => each.outcome !== 'passed' && !printed.has(each.key)));
  const opening = new Map(tally(failed.map(([first]) => first?.key)));
  const reach = new Map([...byKey].map(([key, group]) => [key, conversationsIn(group)]));
  // A line that mostly follows other complaints only closes them, and joins nothing.
  const mayLead = ({ key }: Occurrence): boolean => (opening.get(key) ?? 0) * 3 >= (byKey.get(key)?.length ?? 0);
  const chosen = failed.flatMap((causes) => chooseCauses(causes, (cause) => (reach.get(cause.key) ?? 0) > 1, mayLead));

  const uses = new Map(curesOf(chosen).map(({ change, alone }) => [changeKey(change), alone]));
  const use = (change: Change): number => uses.get(changeKey(change)) ?? 0;
  const byCure = merge([...groupBy(chosen, (each) => each.key).values()], (group) => sharedCure(group, use));
  const kin = merge(merge(byCure, familyOf), (group) => sharedCure(group, use));
  const moves = kin.flatMap((group) => (conversationsIn(group) > 1 && likeliestCure(group, use)?.change) || []);
  const drift = kin.flat().flatMap(({ kind, name }) => (kind === 'directory' && name) || []);
  const groups = merge(kin, (group) => {
    const { kind, name = '', noun, line, subject } = typicalOf(group);
    const recurs = conversationsIn(group) > 1;
    const cure = recurs ? findCure(group)?.change : likeliestCure(group)?.change;
    if (cure?.kind === 'escalate') return 'one sandbox';
    // A shell that stayed in a subfolder breaks paths and commands alike.
    if (
      kind === 'directory' ||
      (cure?.kind === 'directory' &&
        kind !== 'lint' &&
        (cure.value === '.' ? drift.length > 0 : drift.includes(cure.value)))
    )
      return 'drift';
    if (kind === 'lint' && kindOf(group).name === kind)
      return cure?.kind === 'directory' || isLeftover(line) ? undefined : `one linter ${noun}`;
    // An interpreter that is missing, broken or without the project's packages is the same mistake, whichever way out was taken.
    const isBare =
      group.filter(isBarePython).length * 2 > group.length && !/^(?:step|variable)$/.test(cure?.kind ?? '');
    if (isBare || (cure?.kind === 'environment' && cure.value.includes('env'))) return 'one environment';
    if (/^(?:usage|dialect)$/.test(kind) && name.startsWith('-')) return `${subject} ${name}`;
    if (kind === 'size') return recurs && name && isInProject(name) ? 'large files' : undefined;
    const move =
      kind === 'path' &&
      moves.find(({ kind, from }) => kind === 'move' && from?.includes('/') && `${name}/`.startsWith(`${from}/`));
    return move ? changeKey(move) : undefined;
  });
  const unfailing = [...printed].map((key) => byKey.get(key)?.filter(({ outcome }) => outcome !== 'suspect') ?? []);
  const lone = groups.filter((group) => conversationsIn(group) < 2).flat();
  return {
    groups: recurring(groups),
    lone,
    printed: recurring(unfailing),
    scattered: recurring([
      ...groupBy(
        lone.filter(({ kind }) => /^(?:code|lint|path|size)$/.test(kind)),
        ({ kind }) => kind,
      ).values(),
    ]),
  };
});

function isBarePython({ kind, failing }: Occurrence): boolean {
  return (
    (kind === 'program' || kind === 'module') &&
    /^(?:[/~]\S*\/)?(?:python[\d.]*|py|pytest|pip\d?|mypy|ruff)(?: |$)/.test(failing)
  );
}

function recurring(groups: readonly Occurrence[][]): Occurrence[][] {
  return groups
    .filter((group) => conversationsIn(group) > 1)
    .map((group) => group.toSorted((left, right) => compareText(left.at, right.at)));
}

/** A change that mostly comes along with an edit is a habit, such as building, and the edit is what cures the source. */
function withoutHabits(calls: Occurrence[][]): Occurrence[][] {
  const isInCode = ({ kind }: Occurrence): boolean => kind === 'code';
  const cures = curesOf(calls.flat().filter(isInCode));
  const habits = new Set(
    cures.flatMap(({ change, worked, alone }) =>
      change.kind !== 'edit' && alone * 3 < worked * 2 ? changeKey(change) : [],
    ),
  );
  for (const each of calls.flat().filter(isInCode)) {
    const changes = changesOf(each).filter((change) => change.kind === 'retry' || !habits.has(changeKey(change)));
    if (each.recovery) each.recovery = { ...each.recovery, changes };
  }
  return calls;
}

/** Whether so many conversations printed a text without failing that it cannot be why the others failed. */
function isMerelyPrinted(group: readonly Occurrence[]): boolean {
  const count = (outcomes: RegExp): number => conversationsIn(group.filter(({ outcome }) => outcomes.test(outcome)));
  const [failed, passed] = [count(/failed|hidden/), count(/passed/)];
  if (count(/suspect/) > 2 * count(/failed/) && count(/doubtful|hidden/) === 0) return true;
  // Some wrappers exit with 0 whatever happened, so a clear cause needs more passing runs than a vague one.
  const isVague = /^(?:other|code)$/.test(group[0]?.kind ?? '');
  return isVague ? passed > 0 && passed * 3 >= failed : passed > 1 && passed * 2 >= failed && group[0]?.kind !== 'lint';
}

/** The possible causes of each call. A call that a fork copied belongs to the first conversation that has it. */
function distinctCalls(clues: readonly Found<FailureClues>[]): Occurrence[][] {
  const calls = new Map<string, Occurrence[]>();
  for (const { conversation, found } of clues) {
    for (const failure of found.failures) {
      const causes = calls.get(callKey(failure)) ?? [];
      if (causes[0] && causes[0].conversationId !== conversation.id) continue;
      causes.push({ ...failure, conversationId: conversation.id, agent: conversation.agent });
      calls.set(callKey(failure), causes);
    }
  }
  return [...calls.values()];
}

/** For each command of a call, its likeliest cause that recurs. Findings and denials each need a cure of their own, and all count. */
function chooseCauses(
  causes: readonly Occurrence[],
  recurs: (cause: Occurrence) => boolean,
  mayLead: (cause: Occurrence) => boolean,
): Occurrence[] {
  return [...groupBy(causes, (each) => each.subject).values()].flatMap((own) => {
    const best = own.find((each, at) => recurs(each) && (at === 0 || each.kind !== 'other' || mayLead(each))) ?? own[0];
    const standsAlone = (each: Occurrence): boolean =>
      kindNamed(each.kind).isFinding || (each.kind === 'code' && best?.kind === 'code' && recurs(each));
    return own.filter((each) => each === best || standsAlone(each));
  });
}

/** Joins the groups that have the same key. Those without one stay as they are. */
function merge(groups: readonly Occurrence[][], keyOf: (group: Occurrence[]) => string | undefined): Occurrence[][] {
  return [...groupBy(groups, (group) => keyOf(group) ?? group).values()].map((parts) => parts.flat());
}

function sharedCure(group: Occurrence[], use: (change: Change) => number): string | undefined {
  const kind = kindOf(group);
  if (kind.fault === 'none' || kind.name === 'busy' || (kind.isInWords && kind.name !== 'usage')) return undefined;
  const isSeen =
    conversationsIn(group) > 1 || group.some(({ outcome }) => outcome === 'failed' || outcome === 'hidden');
  const change = isSeen ? likeliestCure(group, use)?.change : undefined;
  if ((kind.name === 'lint' && change?.kind !== 'step') || (kind.name === 'path' && change?.kind === 'replace'))
    return undefined;
  if (!change || !REVEALS_CAUSE.test(change.kind)) return group.length > 1 ? group.map(callKey).join() : undefined;
  // An option or a folder means something only to its own program.
  const isLocal =
    /^(?:add|value|widen|directory)$/.test(change.kind) || (change.kind === 'instead' && kind.name === 'usage');
  const { subject, shape } = typicalOf(group);
  return `${changeKey(change)} ${isLocal ? (change.kind === 'directory' ? shape.program : subject) : ''}`;
}

/** What failures that seldom recur exactly still have in common. */
function familyOf(group: Occurrence[]): string | undefined {
  const { kind, key, noun, subject, shape, failing } = typicalOf(group);
  if (conversationsIn(group) > 2 || (conversationsIn(group) > 1 && kind !== 'usage')) return undefined;
  // Agents give a program that they are writing wrong arguments on purpose, to see its errors.
  if (kind === 'usage' && (/^\S*\//.test(failing) || /^(?:go|cargo|dotnet|swift) run/.test(subject))) return undefined;
  if (kind === 'usage')
    return `${kind} ${/option|operand/.test(noun ?? '') ? subject.replace(/(?<= run) .*/, '') : `${noun} ${shape.program}`}`;
  // A name that is not quoted escapes masking, but the message still opens alike.
  return kind === 'other' ? `${shape.program} ${key.split(' ', 3).join(' ')}` : undefined;
}
