import { diffArrays } from 'diff';
import { joinLike, linesOf } from '../guidance';

/** Lines `start` up to `end` of the old text give way to `added`. */
interface Splice {
  start: number;
  end: number;
  added: string[];
}

/** Beyond this many differing lines a diff takes seconds, and the texts are treated as unrelated. */
export const MAX_DIFFERING_LINES = 3000;

/**
 * Makes the change from `before` to `after` in `current`, a text that has moved on from `before`.
 * Lines that both added at one place are all kept, the current ones first. Undefined when both changed one line.
 */
export function mergeChange(before: string, after: string, current: string): string | undefined {
  const base = linesOf(before);
  const theirs = editsBetween(base, linesOf(current));
  const ours = editsBetween(base, linesOf(after)).filter((edit) => !theirs.some((other) => isSame(edit, other)));
  const merged: string[][] = [];
  let position = 0;
  for (const edit of [...theirs, ...ours].sort((left, right) => left.start - right.start || left.end - right.end)) {
    if (edit.start < position) return undefined;
    merged.push(base.slice(position, edit.start), edit.added);
    position = edit.end;
  }
  return joinLike([...merged.flat(), ...base.slice(position)], current || after);
}

export function editsBetween(old: string[], changed: string[]): Splice[] {
  const parts = diffArrays(old, changed, { maxEditLength: MAX_DIFFERING_LINES });
  if (!parts) return [{ start: 0, end: old.length, added: changed }];
  const edits: Splice[] = [];
  let position = 0;
  for (const { added, removed, value } of parts) {
    const end = added ? position : position + value.length;
    if (added || removed) {
      const earlier = edits.at(-1)?.end === position ? edits.pop() : undefined;
      edits.push({ start: earlier?.start ?? position, end, added: added ? value : (earlier?.added ?? []) });
    }
    position = end;
  }
  return edits;
}

function isSame(left: Splice, right: Splice): boolean {
  return left.start === right.start && left.end === right.end && String(left.added) === String(right.added);
}
