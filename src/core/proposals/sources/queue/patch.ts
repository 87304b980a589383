import { applyPatch } from 'diff';
import { ForgeError, clip, inlineCode } from '../../../base';
import { joinLike, linesOf } from '../../../guidance';
import type { Hunk } from '../../diffs';

const HUNK_HEADER = /^@@(?: -(\d+)(?:,(\d+))? \+\d+(?:,\d+)? @@| ?@@|\s*$| )/;
const FILE_HEADER = /^(?:diff |index |Index: |={5}|(?:new|deleted) file|(?:old|new) mode |--- |\+\+\+ |$)/;

/**
 * Reads a unified diff as people and models write one: the file header, the line numbers and the counts may be
 * missing or wrong. Undefined for text that is no diff, such as a markdown list. Words or a fence may surround a diff
 * whose header names `path`; any other diff in a text is taken for an example.
 */
export function parseHunks(body: string, path?: string): Hunk[] | undefined {
  const lines = linesOf(/^\s*```(?:diff|patch)\n([^]*)```\s*$/.exec(body)?.[1] ?? body);
  const first = lines.findIndex((line) => HUNK_HEADER.test(line));
  const lead = lines.slice(0, Math.max(first, 0));
  if (first >= 0 && lead.every((line) => FILE_HEADER.test(line))) return hunksFrom(lines.slice(first));
  if (path && /^\+\+\+ (?:b\/)?([^\t]+)/.exec(lead.at(-1) ?? '')?.[1] === path) {
    const fence = lead.findLast((line) => line.startsWith('```'))?.replace(/[^`].*/, '');
    const end = fence ? lines.indexOf(fence, first) : -1;
    return hunksFrom(lines.slice(first, end < 0 ? undefined : end));
  }
  const bare = lines.slice(lines[0]?.startsWith('--- ') && lines[1]?.startsWith('+++ ') ? 2 : 0);
  const isBareDiff = bare.some((line) => line.startsWith('+')) && bare.every((line) => /^(?:[ +-]|$)/.test(line));
  // A page that is nothing but `-` and `+` lines, the first of them `---`, is still front matter.
  return isBareDiff && bare[0] !== '---' ? hunksFrom(['@@', ...bare]) : undefined;
}

/** Reads a diff without a header that only removes lines. It looks like a list, so it counts only if `text` has them. */
export function parseRemoval(body: string, text: string): Hunk[] | undefined {
  const lines = linesOf(body).filter(Boolean);
  const present = new Set(linesOf(text).map((line) => line.trimEnd()));
  const isRemoval =
    lines.some((line) => /^-.*\S/.test(line)) &&
    lines.every((line) => /^[ -]/.test(line) && present.has(line.slice(1).trimEnd()));
  return isRemoval ? hunksFrom(['@@', ...linesOf(body)]) : undefined;
}

/** Applies each hunk where its lines are found, nearest to its line number. One without lines or number goes last. */
export function applyHunks(text: string, hunks: Hunk[], path: string): string {
  let patched = joinLike(linesOf(text), null);
  let shift = 0;
  for (const [index, hunk] of hunks.entries()) {
    const lines = linesOf(patched);
    const wanted = hunk.oldStart < 0 ? (hunk.oldLines === 0 ? Infinity : 1) : hunk.oldStart + shift;
    const placed = { ...hunk, oldStart: Math.max(1, Math.min(wanted, lines.length + 1)) };
    const result = applyPatch(
      patched,
      { oldFileName: path, newFileName: path, oldHeader: '', newHeader: '', hunks: [placed] },
      {
        autoConvertLineEndings: false,
        compareLine: (_number, line, _sign, other) => line.trimEnd() === other.trimEnd(),
      },
    );
    if (result === false) throw doesNotApply(path, `its hunk ${index + 1} ${describeMismatch(hunk, lines)}`);
    patched = result;
    shift += hunk.newLines - hunk.oldLines;
  }
  return patched.trim() === '' ? '' : joinLike(linesOf(patched), text);
}

export function doesNotApply(path: string, cause: string): ForgeError {
  return new ForgeError('diff_does_not_apply', `The diff does not apply to ${path}: ${cause}.`);
}

function hunksFrom(lines: string[]): Hunk[] {
  const hunks: Hunk[] = [];
  for (const [index, line] of lines.entries()) {
    const header = HUNK_HEADER.exec(line);
    const hunk = hunks.at(-1);
    if (header || !hunk) {
      // A hunk that removes nothing is numbered by the line before it.
      const oldStart = header?.[1] ? Number(header[1]) + Number(header[2] === '0') : -1;
      hunks.push({ oldStart, oldLines: 0, newStart: 0, newLines: 0, lines: [] });
    } else if (
      line.startsWith('--- ') &&
      lines[index + 1]?.startsWith('+++ ') &&
      HUNK_HEADER.test(lines[index + 2] ?? '')
    ) {
      throw new ForgeError('diff_does_not_apply', 'The diff changes several files. Give each its own record.');
    } else if (!line.startsWith('\\') && (line !== '' || lines.slice(index).some(Boolean))) {
      const marked = /^[ +-]/.test(line) ? line : ` ${line}`;
      hunk.lines.push(marked);
      hunk.oldLines += Number(!marked.startsWith('+'));
      hunk.newLines += Number(!marked.startsWith('-'));
    }
  }
  return hunks;
}

function describeMismatch(hunk: Hunk, lines: string[]): string {
  const present = new Set(lines.map((line) => line.trimEnd()));
  const missing = hunk.lines.find(
    (line) => !line.startsWith('+') && line.slice(1).trim() && !present.has(line.slice(1).trimEnd()),
  );
  return missing
    ? `expects the line ${inlineCode(clip(missing.slice(1), 80))}, which the file does not have`
    : 'expects its lines in another order than the file has them';
}
