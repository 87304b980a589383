import { maskSecrets } from '../store/redact';
import { inlineCode, inlineText, splitSpans } from '../text/markdown';
import { joinLike, linesOf } from './merge';
import type { RuleChange } from './proposal';

const HEADING = '## Lessons from past work';
const BULLET = /^\s*[-*+]\s+/;

/** Makes mined text fit to stand as one list item in an instruction file. */
export function ruleText(rule: string): string {
  // Claude Code and Gemini load the file named after an `@`, unless it stands in a code span.
  const quoted = splitSpans(maskSecrets(rule).replace(BULLET, '')).map((span) =>
    span.code ? inlineCode(span.text) : span.text.replace(/(?<=^|\s)@[^\s`]*[^\s`.,;:]/g, (path) => inlineCode(path)),
  );
  return inlineText(quoted.join(''));
}

export function hasRule(file: string | null, text: string): boolean {
  return indexOfRule(linesOf(file), text) >= 0;
}

/**
 * Adds, rewords or removes one list item. New ones gather under a heading, which goes with the last of them.
 * Undefined when the item to be changed is not there.
 */
export function changeRule(file: string | null, { text, replaces }: RuleChange): string | undefined {
  const lines = linesOf(file);
  if (replaces === undefined) {
    return joinLike(text === null || hasRule(file, text) ? lines : withRule(lines, text), file);
  }
  const index = indexOfRule(lines, replaces);
  if (index < 0) return undefined;
  if (text === null) return joinLike(withoutEmptySection(lines.toSpliced(index, 1)), file);
  return joinLike(lines.with(index, `${BULLET.exec(lines[index] ?? '')?.[0] ?? '- '}${text}`), file);
}

function indexOfRule(lines: string[], text: string): number {
  return lines.findLastIndex((line) => line.replace(BULLET, '').trim() === text);
}

function withRule(lines: string[], text: string): string[] {
  const section = sectionOf(lines);
  if (!section) return [...lines, ...(lines.at(-1)?.trim() ? [''] : []), HEADING, '', `- ${text}`];
  const { start, last } = section;
  const marker = lines.slice(start, last + 1).findLast((line) => /^[-*+] /.test(line))?.[0];
  return lines.toSpliced(last + 1, 0, ...(marker ? [] : ['']), `${marker ?? '-'} ${text}`);
}

function withoutEmptySection(lines: string[]): string[] {
  const section = sectionOf(lines);
  if (!section || section.last > section.start) return lines;
  const { start, end } = section;
  const from = end === lines.length && lines[start - 1] === '' ? start - 1 : start;
  return lines.toSpliced(from, end - from);
}

/** `last` is the section's last line with text, and `end` the line after the section. */
function sectionOf(lines: string[]): { start: number; last: number; end: number } | undefined {
  const start = lines.findLastIndex((line) => line.trimEnd() === HEADING);
  if (start < 0) return undefined;
  const next = lines.findIndex((line, index) => index > start && /^(?:#{1,6} |```|~~~|<!--)/.test(line));
  const end = next < 0 ? lines.length : next;
  return { start, end, last: lines.findLastIndex((line, index) => index < end && line.trim() !== '') };
}
