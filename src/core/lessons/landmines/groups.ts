// Sorts the failures of all conversations into groups of one cause each.
import { groupBy, tally } from '../../text/collections';
import { compareText } from '../../text/format';
import type { Found } from '../lesson';
import { isFinding, isHarmless, type CauseKind } from './cause';
import { changeKey, conversationsIn, type Change, type Failure, type Occurrence } from './failure';
import type { FailureFindings } from './findings';
import { leadingChange } from './fixes';
import { kindOf } from './judge';

interface Grouping {
  groups: Occurrence[][];
  /** Groups whose error text passing runs print as well. */
  expected: Occurrence[][];
  /** How many conversations met each kind of cause. Lint rules that a formatter fixes count as formatting. */
  met: Map<CauseKind, number>;
}

/** Failures that one of these changes cures have one cause, however different their messages. */
const REVEALS_CAUSE: Change['kind'][] = [
  'unwrap',
  'wrap',
  'program',
  'quote',
  'variable',
  'directory',
  'move',
  'step',
  'value',
  'add',
];

const TO_THE_ROOT: Change = { kind: 'directory', value: '.' };

export function groupFailures(findings: readonly Found<FailureFindings>[]): Grouping {
  const calls = distinctCalls(findings);
  const byKey = groupBy(calls.flat(), (each) => each.key);
  const reach = new Map([...byKey].map(([key, group]) => [key, conversationsIn(group)]));
  const passing = new Map(tally(findings.flatMap(({ found }) => found.harmless)));
  const expected = new Set([...byKey].flatMap(([key, group]) => (isExpected(group, passing.get(key) ?? 0) ? key : [])));

  const chosen = calls.flatMap((causes) =>
    chooseCauses(
      causes.filter((each) => !expected.has(each.key)),
      reach,
    ),
  );
  const merged = mergeByFix([...groupBy(chosen, (each) => each.key).values()]);
  const lone = merged.filter((group) => conversationsIn(group) < 2).flat();
  const families = groupBy(lone, familyOf);
  families.delete(undefined);
  return {
    // A family can turn out to have the fix of a group, which none of its members could show alone.
    groups: mergeByFix([
      ...merged.filter((group) => conversationsIn(group) >= 2),
      ...[...families.values()].filter((group) => conversationsIn(group) >= 3),
    ]).map((group) => group.toSorted((left, right) => compareText(left.at, right.at))),
    met: new Map([...groupBy(merged, kindOf)].map(([kind, groups]) => [kind, conversationsIn(groups.flat())])),
    expected: [...expected].map((key) => byKey.get(key) ?? []),
  };
}

/** Whether so many conversations printed a cause's text in passing runs that it cannot be why these calls failed. */
function isExpected(group: readonly Occurrence[], passed: number): boolean {
  if (passed === 0) return false;
  const failed = conversationsIn(group.filter((each) => each.outcome !== 'doubtful'));
  const vague = group[0]?.kind === 'other' || group[0]?.kind === 'code';
  // Some wrappers exit with 0 whatever happened, so a clear cause needs more passing runs than a vague one.
  return vague ? passed * 3 >= failed : passed >= 2 && passed * 2 >= failed;
}

/** The possible causes of each failed call. A call that a fork copied belongs to the first conversation that has it. */
function distinctCalls(findings: readonly Found<FailureFindings>[]): Occurrence[][] {
  const calls = new Map<string, Occurrence[]>();
  for (const { conversation, found } of findings) {
    for (const failure of found.failures) {
      const causes = calls.get(callKey(failure)) ?? [];
      if (causes[0] && causes[0].conversationId !== conversation.id) continue;
      causes.push({ ...failure, conversationId: conversation.id, agent: conversation.agent });
      calls.set(callKey(failure), causes);
    }
  }
  return [...calls.values()];
}

/** Local models number their calls from one in every conversation, so a short id names a call only with its time. */
function callKey({ id, at }: Failure): string {
  return id.length < 16 ? `${id} ${at}` : id;
}

/** The likeliest cause that recurs, and every lint finding and denial, since each needs a fix of its own. */
function chooseCauses(causes: readonly Occurrence[], reach: ReadonlyMap<string, number>): Occurrence[] {
  const reachOf = (cause: Occurrence): number => reach.get(cause.key) ?? 0;
  // An unexplained line that recurs beside a clear cause is more likely its echo.
  const clear = causes.filter((cause) => cause.kind !== 'other' && cause.kind !== 'code');
  const candidates = clear.length > 0 ? clear : causes;
  const kind = (candidates.find((cause) => reachOf(cause) >= 2) ?? candidates[0])?.kind;
  const [best] = causes.filter((cause) => cause.kind === kind).sort((left, right) => reachOf(right) - reachOf(left));
  return causes.filter((cause) => cause === best || isFinding(cause.kind) || cause.kind === 'denied');
}

function mergeByFix(groups: readonly Occurrence[][]): Occurrence[][] {
  const merged = groupBy(groups, (group) => {
    // A shell that stayed in a subfolder breaks paths and commands alike.
    const change = kindOf(group) === 'directory' ? TO_THE_ROOT : leadingChange(group, REVEALS_CAUSE);
    // Causes that are always met in the same calls are one trouble, too.
    if (!change) return group.length > 1 ? group.map(callKey).join() : group;
    return changeKey(change.kind === 'unwrap' ? { ...change, value: change.value.split(' ')[0] ?? '' } : change);
  });
  return [...merged.values()].map((parts) =>
    [...groupBy(parts.flat(), callKey).values()].flatMap((same) => same.slice(0, 1)),
  );
}

/** What failures that never recur exactly still have in common. */
function familyOf({ kind, key, noun, subject, shape, name, failing, recovery }: Occurrence): string | undefined {
  if (isHarmless(kind)) return undefined;
  // Agents give a program that they are writing wrong arguments on purpose, to see its errors.
  const underTest = !/script|target|task/.test(noun ?? '') && shape.marks.some((mark) => /^does:\S+ run/.test(mark));
  if (kind === 'usage' && (underTest || /^\S*\//.test(failing))) return undefined;
  if (kind === 'usage') return `usage ${noun} ${noun === 'option' ? subject.split(' ', 3).join(' ') : shape.program}`;
  // Errors that went away with no edit were not in the code, and what did cure them is what they have in common.
  if (kind === 'code' && recovery?.changes.length === 1 && recovery.changes[0]?.kind === 'widen')
    return `widen ${subject}`;
  if (kind === 'code' || kind === 'rule') return kind;
  if (recovery?.changes.some((change) => change.kind === 'escalate')) return `escalate ${shape.program}`;
  // A name that is not quoted escapes masking, but the message still opens alike.
  if (kind === 'other') return `${shape.program} ${key.split(' ', 3).join(' ')}`;
  return (kind === 'path' || kind === 'folder') && name ? kind : undefined;
}
