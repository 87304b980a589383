import { stripVTControlCharacters } from 'node:util';
import { truncate } from '../../base';
import { SIGNED, TROUBLE, bareLine, kindOfLine, signatureOf } from '../../calls';
import { maskFrom, maskSecrets } from '../../store';

/** Characters kept of an output's start, of its end, and of the telling lines between them. */
export interface Budget {
  head: number;
  tail: number;
  middle: number;
  /** Lines without this are not read. */
  sign: RegExp;
}

const GAP = '…';
const LINE_LIMIT = 400;
/** So that a hundred failed tests do not crowd out the one line that says why, a kind's first lines come before another's later ones. */
const LINES_PER_KIND = 8;
const MAX_SIGNS = 5000;
/** Read this far past a cut when masking, so that a secret which the cut splits is still recognised. */
const MASK_MARGIN = 300;
/** Read this far back from a cut, for the name on the line above a value. */
const NAME_MARGIN = 100;

/** The line in which git names a new commit, which a conversation's commits are read from. */
const NEW_COMMIT = / [0-9a-f]{7,12}\] /;
const TELLING = new RegExp(`${TROUBLE.source}|${NEW_COMMIT.source}`, 'gi');

export const FAILED_BUDGET: Budget = { head: 600, tail: 700, middle: 1800, sign: TELLING };
export const OK_BUDGET: Budget = { head: 300, tail: 500, middle: 1000, sign: TELLING };
/** For commands that print files, where only the complaints of the shell and of the printing programs count. */
export const VIEW_BUDGET: Budget = { head: 150, tail: 150, middle: 500, sign: new RegExp(SIGNED.source, 'gm') };

/** Shortens a tool's output to its start, its end and the lines between that look like trouble, with secrets masked. */
export function condense(output: string, budget: Budget): string {
  const text = plainText(output);
  if (text.length <= 1.5 * (budget.head + budget.tail)) return maskSecrets(text);
  const headEnd = lineEnd(text, budget.head);
  const tailStart = Math.max(headEnd, lineStart(text, text.length - budget.tail));
  const pieces = [maskedStart(text.slice(0, headEnd), budget.head + LINE_LIMIT)];
  let shown = headEnd;
  for (const [start, end] of tellingRanges(text, headEnd, tailStart, budget)) {
    if (start > shown + 1) pieces.push(GAP);
    const isLong = end - start > LINE_LIMIT;
    pieces.push(isLong ? maskedEnds(text.slice(start, end), LINE_LIMIT) : maskedRange(text, start, end));
    shown = end;
  }
  if (tailStart > shown + 1) pieces.push(GAP);
  if (tailStart < text.length) pieces.push(maskedEnd(text, budget.tail + LINE_LIMIT, tailStart));
  else return maskedEnds(text, budget.head + budget.tail + LINE_LIMIT);
  return pieces.join('\n');
}

/** Masks secrets, then cuts out the middle of text that is longer than `limit`. */
export function maskedEnds(text: string, limit: number): string {
  const safe = withoutPrivateKeys(text);
  if (safe.length <= limit) return maskSecrets(safe);
  const head = Math.ceil(limit * 0.6);
  return [maskedStart(safe, head), maskedEnd(safe, limit - head).replace(/^…/, '')].join('');
}

/** Masks secrets, then keeps at most `limit` characters of the start. */
export function maskedStart(text: string, limit: number): string {
  if (text.length <= limit + MASK_MARGIN) return truncate(maskSecrets(text), limit);
  const masked = maskSecrets(text.slice(0, limit + MASK_MARGIN));
  // Masking can shorten the text so much that its raw end, which may be half a secret, would come into view.
  return truncate(`${masked.slice(0, Math.max(masked.length - MASK_MARGIN, Math.min(limit, 20)))}${GAP}`, limit);
}

/** At most `limit` characters of the end, and none from before `from`. */
function maskedEnd(text: string, limit: number, from = 0): string {
  // A secret is known by its start, so masking begins at the start of a line.
  const masked = maskedRange(text, Math.max(from, lineStart(text, text.length - limit)), text.length);
  if (masked.length <= limit && text.length - from <= limit) return masked;
  return GAP + masked.slice(1 - limit).replace(/^[\udc00-\udfff]/, '');
}

function maskedRange(text: string, start: number, end: number): string {
  const margin = Math.min(start, NAME_MARGIN);
  return maskFrom(text.slice(start - margin, end), margin);
}

/** Without colours, and with only the last state of each line that a progress bar redrew. */
function plainText(output: string): string {
  let text = output.includes('\x1b') ? stripVTControlCharacters(output) : output;
  if (text.includes('\r')) {
    const lines = text.split('\n').map((line) => line.split('\r').findLast((state) => state !== '') ?? '');
    text = lines.join('\n');
  }
  return withoutPrivateKeys(text).trim();
}

/** A key spans many lines, and those after the first do not look like a secret by themselves. */
function withoutPrivateKeys(text: string): string {
  return text.includes('PRIVATE KEY') ? maskSecrets(text) : text;
}

/** The lines between two offsets that show a sign, each with the next line while there is room. In order. */
function tellingRanges(text: string, from: number, to: number, { middle, sign: pattern }: Budget): [number, number][] {
  const hits: { start: number; end: number; rank: number }[] = [];
  const seen = new Map<string, Set<string>>();
  pattern.lastIndex = from;
  for (let sign, read = 0; read < MAX_SIGNS && (sign = pattern.exec(text)) && sign.index < to; read += 1) {
    const [start, end] = [lineStart(text, sign.index), lineEnd(text, sign.index)];
    pattern.lastIndex = end;
    const line = bareLine(text.slice(start, end));
    const kind = NEW_COMMIT.test(line) ? 'commit' : kindOfLine(line);
    const earlier = seen.get(kind ?? '') ?? new Set();
    if (!kind || earlier.size >= LINES_PER_KIND) continue;
    const rank = earlier.size;
    seen.set(kind, earlier.add(signatureOf(line)));
    if (earlier.size > rank) hits.push({ start, end, rank });
  }
  hits.sort((left, right) => left.rank - right.rank);
  const chosen = new Map<number, number>();
  let left = middle;
  const choose = (start: number, end: number): void => {
    const cost = Math.min(end - start, LINE_LIMIT) + 3;
    if (start <= from || start >= to || end <= start || chosen.has(start) || cost > left) return;
    chosen.set(start, end);
    left -= cost;
  };
  for (const { start, end } of hits) choose(start, end);
  for (const { start, end } of hits) if (chosen.has(start)) choose(end + 1, lineEnd(text, end + 1));
  return [...chosen].sort((one, other) => one[0] - other[0]);
}

function lineStart(text: string, offset: number): number {
  return offset <= 0 ? 0 : text.lastIndexOf('\n', offset - 1) + 1;
}

function lineEnd(text: string, offset: number): number {
  const end = text.indexOf('\n', offset);
  return end < 0 ? text.length : end;
}
