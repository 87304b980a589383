// Credentials in the column of a table whose heading names them.
import { sensitivityOf } from './names';
import type { Finder, Place } from './place';
import { isHarmless, isReference } from './values';

const HEADING =
  /^[^\n]{0,200}?(?<![\w-])\w{0,20}(?:password|passwd|pass|pwd|secret|token|api_?key)(?:_\w{1,20})?(?![\w-])[^\n]{0,200}$/gim;
/** Cells lie between bars, commas or tabs, or else between runs of spaces. */
const CELLS = [/[^|│\s](?:[^|│]*[^|│\s])?/g, /[^,\t]+/g, /\S+(?: \S+)*/g];
const MOST_ROWS = 50;

export const TABLES: Finder = {
  cue: /(?:password|passwd|pass|pwd|secret|token|api_?key)\w{0,20}(?:[,\t]\w| +[|│]|  +\w|[ \t\r]{0,40}\n)/i,
  find: (text) => [...text.matchAll(HEADING)].flatMap(({ 0: heading, index }) => columnBelow(text, heading, index)),
};

const INSERT = /\bINSERT INTO \S+ ?\(([^()]{1,400})\)\s+VALUES\s*\(/gi;
const SQL_VALUE = /\s*('(?:[^']|'')*'|[^,()']*(?:\([^()]*\))?)\s*[,)]/dy;

/** A row that SQL inserts, whose columns are named before it. */
export const INSERTED_ROWS: Finder = {
  cue: /INSERT INTO/i,
  find: (text) =>
    [...text.matchAll(INSERT)].flatMap(({ 0: opening, 1: names = '', index }) => {
      SQL_VALUE.lastIndex = index + opening.length;
      return names.split(',').flatMap((name) => {
        const place = SQL_VALUE.exec(text)?.indices?.[1];
        return place && isSensitive(name) && text.charAt(place[0]) === "'" ? [place] : [];
      });
    }),
};

function isSensitive(name: string): boolean {
  return /^(?:password|secret)$/.test(sensitivityOf(name.trim().toLowerCase()) ?? '');
}

function columnBelow(text: string, heading: string, at: number): Place[] {
  const cell = CELLS.find((each) => (heading.match(each)?.length ?? 0) > 1);
  const names = (cell && heading.match(cell)) ?? [];
  if (!cell || !names.every((name) => /^"?[A-Za-z][A-Za-z _-]{0,23}"?$/.test(name) && !name.startsWith(' '))) return [];
  // Beside a column of failures, one of passes counts tests.
  const column = /fail/i.test(heading) ? -1 : names.findIndex(isSensitive);
  // With two columns and the name in the first, it is a row of settings and no heading.
  if (column < 0 || (column === 0 && names.length === 2)) return [];
  const places: Place[] = [];
  let start = at + heading.length + 1;
  for (const row of text.slice(start, start + 200 * MOST_ROWS).split('\n', MOST_ROWS)) {
    const cells = [...row.matchAll(cell)];
    const { 0: value = '', index = 0 } = cells[column] ?? {};
    if (/\w/.test(row) && cells.length !== names.length) break;
    if (
      /^\S{6,}$/.test(value.trimEnd()) &&
      /\w/.test(value) &&
      !isReference(value) &&
      (value.length > 8 || !isHarmless(value))
    )
      places.push([start + index, start + index + value.trimEnd().length]);
    start += row.length + 1;
  }
  return places;
}
