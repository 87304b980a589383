// What came as a hash takes its words from whoever has them: this store, or a colleague who gave them.
import { compareText, remember, unique } from '../base';
import { changeKey, type Change, type Failure, type FailureClues, type Found } from '../learn';
import type { TheirConversation, TheirFailure } from './incoming';
import { fingerprintOf, hashedMark } from './outgoing';

/** Colleagues' conversations, oldest first, without the failures and marks that nobody has words for. */
export function withWords(
  theirs: ReadonlyMap<string, TheirConversation>,
  own: readonly Found<FailureClues>[],
): Found<FailureClues>[] {
  const worded = [
    ...[...theirs.values()].flatMap(({ failures }) => failures.filter(({ key }) => key)),
    ...own.flatMap(({ found }) => found.failures),
  ];
  const byKey = new Map<string, Failure>(worded.map((failure) => [failure.key, failure]));
  const causes = new Map([...byKey].map(([key, failure]) => [fingerprintOf(key), failure]));
  const marks = new Map(unique(worded.flatMap(({ shape }) => shape.marks)).map((mark) => [hashedMark(mark), mark]));
  const spell = (given: string[]): string[] =>
    given.flatMap((mark) => (mark[0] === '#' ? (marks.get(mark) ?? []) : mark));

  const typed = new Map(
    worded.flatMap(
      ({ recovery }) =>
        recovery?.changes.flatMap((change) => (change.text ? [[changeKey(change), change.text] as const] : [])) ?? [],
    ),
  );
  const withText = (change: Change): Change =>
    change.text ? change : { ...change, text: typed.get(changeKey(change)) };

  const complete = (failure: TheirFailure): Failure[] => {
    const source = failure.key ? failure : causes.get(failure.fingerprint);
    if (!source) return [];
    const { kind, key, line, name, noun, subject } = source;
    const recovery = failure.recovery && { ...failure.recovery, changes: failure.recovery.changes.map(withText) };
    const failing = subject === failure.subject ? source.failing : failure.failing;
    return [
      {
        ...failure,
        recovery,
        kind,
        key,
        line,
        name,
        noun,
        failing,
        shape: { ...failure.shape, marks: spell(failure.shape.marks) },
      },
    ];
  };
  // Without their operands many calls are the same, and mining pays for each.
  const distinctWay = remember((shape) => {
    const [program = '', ...own] = shape.split('\n');
    return { program, marks: own.join('\n') };
  }, Infinity);
  const wayOf = remember((shape) => {
    const [program = '', ...given] = shape.split('\n');
    return distinctWay([program, ...spell(given)].join('\n'));
  }, Infinity);
  return [...theirs]
    .map(([id, { agent, day, failures, worked }]) => ({
      conversation: {
        id,
        agent,
        startedAt: failures[0]?.at ?? `${day}T12:00:00.000Z`,
        endedAt: `${day}T12:00:01.000Z`,
      },
      found: {
        frictions: [],
        failures: failures.flatMap(complete),
        // Only the day is known. A success counts as early in it, so that it never disproves a failure of the same day.
        worked: [...new Map(worked.map(([on, shape]) => [wayOf(shape), on]))].map(([way, on]) => ({
          ...way,
          at: `${on}T00:00:00.000Z`,
        })),
      },
    }))
    .sort((left, right) => compareText(left.conversation.startedAt, right.conversation.startedAt));
}
