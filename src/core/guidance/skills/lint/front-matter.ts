// Front matter that agents cannot read: missing, late, unclosed or not YAML.
import { splitFrontMatter, type Problem } from '../../../base';
import { headerOf } from '../library';
import { capitalise } from '../verbs';
import { KNOWN_KEYS, nameFor } from './header';
import { applyEdit, keyLine, splitLines, type LineEdit, type SkillProblem } from './source';

const KEY = /^["']?([\w-]+)["']?\s*:(?:\s+(.*))?$/;
const MISTYPED_CLOSING = /^\s*[-–—]{2,}\s*$/;

export function missingFrontMatter(folder: string): SkillProblem {
  const insert = ['---', keyLine('name', nameFor(folder)), keyLine('description', ''), '---', ''];
  const fix = { title: 'Add front matter', line: 1, remove: 0, insert };
  const message = 'There is no front matter, so agents see no name or description.';
  return { code: 'front-matter-missing', level: 'error', message, line: 1, fix };
}

export function lintOpening(lines: string[]): SkillProblem[] {
  const remove = openingOf(lines);
  if (remove === 0) return [];
  const fix = { title: 'Remove the blank lines', line: 1, remove, insert: [] };
  const message = 'Agents look for front matter on the first line, and blank lines come before it.';
  return [{ code: 'front-matter-late', level: 'warning', message, line: 1, fix }];
}

/** Words the parser's complaint, with the fix for its usual causes. */
export function brokenFrontMatter(text: string, { line = 1, message }: Problem): SkillProblem {
  const problem = { code: 'front-matter-invalid', level: 'error' } as const;
  const closing = closingOf(text);
  if (closing) {
    const fix = { title: 'Close the front matter', ...closing };
    return { ...problem, message: 'Front matter has no closing ---.', line: openingOf(splitLines(text)) + 1, fix };
  }
  return { ...problem, message: `${capitalise(message)}.`, line, fix: quoteValue(text, line) };
}

/** The edit that ends the front matter after its last key. Undefined when it is closed where its author meant. */
function closingOf(text: string): LineEdit | undefined {
  const lines = splitLines(text);
  const opening = openingOf(lines);
  if (lines[opening]?.trimEnd() !== '---') return undefined;
  const end = endOfKeys(lines, opening + 1);
  const isMistyped = MISTYPED_CLOSING.test(lines[end] ?? '');
  const { header } = splitFrontMatter(text);
  if (header !== '') {
    // A rule in the body is then read as the closing line, and all that is above it as YAML.
    const swallowed = header.split('\n').slice(end - opening - 1);
    const startsBody = isMistyped || /^(?:\s*$|#)/.test(swallowed[0] ?? '');
    if (end === opening + 1 || swallowed.length === 0 || !startsBody || swallowed.some(isKnownKey)) return undefined;
  }
  return { line: end + 1, remove: Number(isMistyped), insert: ['---'] };
}

/** The index after the last line that is a key or a part of one's value. */
function endOfKeys(lines: readonly string[], from: number): number {
  let end = from;
  let isBlock = false;
  for (const [index, line] of lines.entries()) {
    if (index < from || /^(?:\s*$|#)/.test(line)) continue;
    if (MISTYPED_CLOSING.test(line)) break;
    // After a blank line or a heading, "Note: run it" is more likely prose than a key.
    const adjoins = index === end;
    const key = KEY.exec(line.trimEnd());
    const continues = /^\s/.test(line) ? adjoins || isBlock : adjoins && isBlock && line.startsWith('- ');
    if (key ? !adjoins && !isKnownKey(line) : !continues) break;
    if (key) isBlock = /^(?:[|>]|$)/.test(key[2] ?? '');
    end = index + 1;
  }
  return end;
}

function isKnownKey(line: string): boolean {
  return KNOWN_KEYS.has(KEY.exec(line.trimEnd())?.[1] ?? '');
}

function openingOf(lines: readonly string[]): number {
  return lines.findIndex((line) => line.trim() !== '');
}

/** Mends a colon or bracket in a value without quotes. */
function quoteValue(text: string, line: number): SkillProblem['fix'] {
  const [, key, value] = /^([\w-]+):\s+([^"'\s].*)$/.exec(splitLines(text)[line - 1] ?? '') ?? [];
  if (!key || !value) return undefined;
  const fix = { title: `Quote the ${key}`, line, remove: 1, insert: [`${key}: ${JSON.stringify(value.trim())}`] };
  return key in headerOf(applyEdit(text, fix)) ? fix : undefined;
}
