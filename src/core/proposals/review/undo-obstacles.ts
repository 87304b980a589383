import { ForgeError, clip, inlineCode, oneLine, outlineOf, sharedCount, tally, terms } from '../../base';
import { levelOf, linesOf } from '../../guidance';
import { changedLines } from '../diffs';
import { editsBetween } from '../merge';
import type { FileChange, Proposal } from '../proposal';

/** A change that Forge made to the same file after the one to be undone. */
export interface LaterChange {
  proposal: Proposal;
  change: FileChange;
}

/** A new line that holds this much of a rule's words may be that rule, wherever it stands. */
const SAME_RULE_WORDS = 0.5;

export function undoBlocked(message: string): ForgeError {
  return new ForgeError('undo_blocked', message);
}

export function undoFirst({ proposal, change }: LaterChange): ForgeError {
  return undoBlocked(
    `"${proposal.title}" changed \`${change.path}\` afterwards, and builds on this change. Undo that first.`,
  );
}

/** Whether the later change would be lost, or make no sense, without the proposal's change to the same file. */
export function buildsOn(later: FileChange, proposal: Proposal, change: FileChange): boolean {
  const { removed } = changedLines(later);
  if (proposal.category === 'connection') return true;
  if (proposal.rule) {
    const { text } = proposal.rule;
    return text !== null && (later.after === null || removed.some((line) => line.includes(text)));
  }
  if ([change.before, change.after, later.after].includes(null)) return true;
  const levelsUp = ({ before, after }: FileChange): boolean => levelOf(after ?? '') > levelOf(before ?? '');
  const added = new Set(changedLines(change).added.filter(saysSomething));
  return (
    (levelsUp(change) && levelsUp(later)) ||
    removed.some((line) => added.has(line)) ||
    headingsExtendedBy(later).some((heading) => added.has(heading))
  );
}

/** Throws unless a rule that cannot be taken out as it was approved has left the file for good. */
export function checkRuleIsGone(rule: string, change: FileChange, current: string, later: LaterChange[]): void {
  const [written, lines] = [linesOf(change.after), linesOf(current)];
  const others = new Set([...written, ...later.flatMap((each) => changedLines(each.change).added)]);
  const place = written.findLastIndex((line) => line.includes(rule));
  const inItsPlace = editsBetween(written, lines).find(({ start, end }) => start <= place && place < end)?.added;
  const words = terms(rule);
  const isNew = (line: string): boolean => !others.has(line) && saysSomething(line);
  const isAlike = (line: string): boolean =>
    words.size > 0 && sharedCount(words, terms(line)) >= words.size * SAME_RULE_WORDS;
  const candidates = [
    (line: string) => line === written[place],
    (line: string) => isNew(line) && isAlike(line),
    (line: string) => isNew(line) && inItsPlace?.includes(line),
  ];
  const index = candidates.map((isIt) => lines.findLastIndex(isIt)).find((each) => each >= 0);
  if (index === undefined) return;
  throw undoBlocked(
    `The rule was changed by hand, and ${stillThere(change.path, lines, index)}; ` +
      'delete it there or put the approved wording back, and then undo. To keep your version, leave this applied.',
  );
}

/** Throws when undoing would leave a line that the change added, as happens once someone has moved it. */
export function checkNothingStays(change: FileChange, current: string, undone: string, later: LaterChange[]): void {
  const countsIn = (lines: string[]): Map<string, number> => new Map(tally(lines.map(oneLine)));
  const theirs = later.flatMap((each) => changedLines(each.change).added);
  const [allowed, left] = [countsIn([...linesOf(change.before), ...theirs]), countsIn(linesOf(undone))];
  const [lines, now] = [linesOf(current), countsIn(linesOf(current))];
  const stays = changedLines(change)
    .added.filter(saysSomething)
    .map(oneLine)
    .find((line) => (left.get(line) ?? 0) > (allowed.get(line) ?? 0) && left.get(line) === now.get(line));
  if (stays === undefined) return;
  const index = lines.findLastIndex((line) => oneLine(line) === stays);
  throw undoBlocked(
    `What this added was moved, and ${stillThere(change.path, lines, index)}; ` +
      'delete it there or move it back, and then undo.',
  );
}

function stillThere(path: string, lines: string[], index: number): string {
  return `line ${index + 1} of \`${path}\` now reads ${inlineCode(clip(lines[index] ?? '', 160))}`;
}

/** The heading lines below which a change adds text. */
function headingsExtendedBy({ before, after }: FileChange): string[] {
  const lines = linesOf(before);
  const { headings } = outlineOf(before ?? '');
  return editsBetween(lines, linesOf(after)).flatMap(({ start, added }) => {
    const opening = added.find((line) => line.trim() !== '');
    const heading = headings.findLast(({ line }) => line < start);
    return opening && heading && !opening.startsWith('#') ? (lines[heading.line] ?? []) : [];
  });
}

function saysSomething(line: string): boolean {
  return /[\p{L}\p{N}]/u.test(line) && !/^\s*(?:```|~~~)/.test(line);
}
