import { structuredPatch } from 'diff';
import { linesOf } from '../guidance';
import { isQuestion, targetOf } from './facts';
import { MAX_DIFFERING_LINES, editsBetween } from './merge';
import type { FileChange, ProposalDraft } from './proposal';

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** Each begins with a space, `+`, `-`, or `\` for the remark about a missing final newline. */
  lines: string[];
}

/** A proposal's text as a queue record holds it: a new skill's whole file, and otherwise a unified diff. */
export function diffBodyOf(proposal: ProposalDraft): string {
  const target = targetOf(proposal);
  if (proposal.queued) return proposal.queued.diffBody;
  if (isQuestion(proposal)) return '';
  return proposal.category === 'new-skill' && target.before === null ? (target.after ?? '') : unifiedDiff(target);
}

export function unifiedDiff(change: FileChange): string {
  const range = (start: number, length: number): string => `${length === 0 ? start - 1 : start},${length}`;
  return [
    `--- ${change.before === null ? '/dev/null' : `a/${change.path}`}`,
    `+++ ${change.after === null ? '/dev/null' : `b/${change.path}`}`,
    ...hunksOf(change).flatMap((hunk) => [
      `@@ -${range(hunk.oldStart, hunk.oldLines)} +${range(hunk.newStart, hunk.newLines)} @@`,
      ...hunk.lines,
    ]),
    '',
  ].join('\n');
}

export function hunksOf({ before, after }: FileChange): Hunk[] {
  const options = { context: 3, maxEditLength: MAX_DIFFERING_LINES };
  const patch = structuredPatch('', '', before ?? '', after ?? '', '', '', options);
  if (patch) return patch.hunks;
  const [old, changed] = [linesOf(before), linesOf(after)];
  const lines = [...old.map((line) => `-${line}`), ...changed.map((line) => `+${line}`)];
  return [{ oldStart: 1, oldLines: old.length, newStart: 1, newLines: changed.length, lines }];
}

/**
 * The texts that a person is to compare. When a file has no final newline before or after, its last line gains or loses
 * a line break only because lines follow it, which is no change to that line. A patch needs the texts as they are.
 */
export function asCompared(change: FileChange): FileChange {
  const { before, after } = change;
  const staysOpen = [before, after].every((text) => text && !text.endsWith('\n'));
  return staysOpen ? { ...change, before: `${before}\n`, after: `${after}\n` } : change;
}

export function changedLines({ before, after }: FileChange): { added: string[]; removed: string[] } {
  const old = linesOf(before);
  const edits = editsBetween(old, linesOf(after));
  return {
    added: edits.flatMap((edit) => edit.added),
    removed: edits.flatMap((edit) => old.slice(edit.start, edit.end)),
  };
}
