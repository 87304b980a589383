// A conversation can be both on this machine and in git, and in git many times. Entire masks its copies in its own way,
// so their texts differ where the events are the same.
import type { ConversationEvent } from '../conversation';
import type { Reading } from '../reading';

/** Empties each reading from git that another one holds. What is left of it says that it need not be read again. */
export function withoutRepeats<T extends Reading & { size: number }>(readings: T[]): T[] {
  const own = readings.filter(({ facts }) => !facts.fromGit);
  const kept = [...own];
  const copies = readings.filter(({ facts }) => facts.fromGit).sort((left, right) => right.size - left.size);
  for (const copy of copies) {
    const isRepeat = kept.some((other) => holds(other, copy));
    kept.push(isRepeat ? { ...copy, events: [], bookmark: undefined } : copy);
  }
  return kept;
}

/** Whether it ran elsewhere: nothing of it was read on this machine, or git holds words that were not typed here. */
export function isFromGit(readings: Reading[]): boolean {
  const own = readings.filter(({ facts }) => !facts.fromGit);
  if (own.length === 0) return true;
  const typedHere = own.flatMap(({ events }) => events.filter(({ type }) => type === 'prompt'));
  const isTypedHere = ({ id, at }: ConversationEvent): boolean =>
    typedHere.some((each) => each.id === id || each.at === at);
  return readings.some(
    ({ facts, events }) => facts.fromGit && events.some((event) => event.type === 'prompt' && !isTypedHere(event)),
  );
}

/** An event without an id of its own is known by its text, so where that was masked only its time is left to go by. */
function holds({ events }: Reading, { events: copied }: Reading): boolean {
  const isAsLong = events.length >= copied.length;
  return [copied[0], copied.at(-1)].every(
    (end) =>
      end && events.some(({ id, type, at }) => type === end.type && (id === end.id || (isAsLong && at === end.at))),
  );
}
