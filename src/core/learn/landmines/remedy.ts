// What to do about a group of failures, from the best evidence there is: a change that worked, or else what was said.
import { rememberFor } from '../../base';
import { purposeOf } from '../../calls';
import { changesOf, curedBy, curesOf, findCure, isRetry, type Cure } from './cure';
import { commonest, conversationsIn, kindOf, typicalOf, type Change, type Occurrence } from './failure';

/** `peers` are the other failures of the same command. */
export function remedyFor(group: readonly Occurrence[], peers: readonly Occurrence[]): Cure | undefined {
  const { name, fault } = kindOf(group);
  const { subject, shape } = typicalOf(group);
  const cure = findCure(group, name === 'code' ? retriedInCode(peers) : []);
  // Other words are a cure only for a message, and a bare retry only for a command whose trouble is not in its text.
  const isEmpty =
    (name === 'lint' &&
      cure !== undefined &&
      cure.change.kind !== 'reword' &&
      cure.worked * 2 < conversationsIn(group)) ||
    (cure?.change.kind === 'reword' && (name === 'format' || purposeOf(subject) !== 'commit')) ||
    (cure?.change.kind === 'retry' &&
      (fault === 'call' || name === 'format' || !shape.marks.some((mark) => mark.startsWith('does:'))));
  return (isEmpty ? undefined : cure) ?? oldReport(group) ?? fileToUpdate(group);
}

const retriedInCode = rememberFor((failures: readonly Occurrence[]) =>
  failures.filter((each) => each.kind === 'code' && [...changesOf(each), ...each.inVain].some(isRetry)),
);

/** The very same report, which agents keep finding to be older than their work. */
export function oldReport(group: readonly Occurrence[]): Cure | undefined {
  const { key, kind, noun } = typicalOf(group);
  const excused = conversationsIn(group.filter((each) => each.excused && each.key === key));
  const isReport = kind === 'code' ? noun !== 'run' : noun === 'warning';
  const isOld = excused > Math.max(1, curedBy(group, 'edit')) && excused * 3 >= conversationsIn(group);
  return isReport && isOld ? unseen({ kind: 'expect', value: '' }, excused) : undefined;
}

/** The one file whose editing clears a message nearly every time. Tests fail for all sorts of reasons, so there it must be a count. */
function fileToUpdate(group: readonly Occurrence[]): Cure | undefined {
  const { key, kind } = typicalOf(group);
  if (group.some((each) => each.key !== key)) return undefined;
  return curesOf(group).find(
    ({ change, worked }) =>
      change.kind === 'edit' &&
      (change.from ? worked > 1 : kind === 'other' && change.value !== '' && worked > 2) &&
      worked * 2 >= conversationsIn(group),
  );
}

/** What most of the messages say to do. */
export function usualHint(group: readonly Occurrence[]): Cure | undefined {
  const [value] = commonest(
    group.flatMap(({ hint }) => hint ?? []),
    1,
  );
  const isUsual = conversationsIn(group.filter(({ hint }) => hint === value)) * 2 > conversationsIn(group);
  return value && isUsual ? unseen({ kind: 'obey', value }, 0) : undefined;
}

/** A cure that no retry showed. `witnesses` are the conversations that speak for it in another way. */
export function unseen(change: Change, witnesses: number): Cure {
  return { change, cured: [], tried: witnesses, worked: witnesses, alone: witnesses };
}
