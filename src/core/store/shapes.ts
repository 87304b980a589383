// Telling Forge's JSON from a person's under the same name, also when it was cut short.
import * as z from 'zod';
import { parseJson } from '../base';
import { withoutLines, type Remainder } from './remainder';

/** What of a file's text is not Forge's. */
export type Ownership = (text: string) => Remainder;

/** How a file holds its records. */
interface Layout {
  /** What comes before the first record, or as much of that as a cut left. */
  lead: RegExp;
  records: z.ZodType<unknown[]>;
}

const ALONE: Layout = { lead: /^/, records: z.unknown().transform((value) => [value]) };
const LIST: Layout = { lead: /^\[/, records: z.array(z.unknown()) };

/** A file with one record. `fields` are some that it always has, beginning with the one that Forge writes first. */
export function record(...fields: string[]): Ownership {
  return laidOut(ALONE, ...fields);
}

export function list(...fields: string[]): Ownership {
  return laidOut(LIST, ...fields);
}

export function laidOut(layout: Layout, ...fields: string[]): Ownership {
  return (text) => (fits(text, layout, fields) ? null : undefined);
}

/** A file with a record on each line. Forge writes no space in one, so a line of indented JSON is none. */
export function log(...fields: string[]): Ownership {
  const isOwn = (line: string): boolean =>
    /^\0+$/.test(line) || (/^\{"(?!\w+": )/.test(line) && fits(line, ALONE, fields));
  return (text) => (/^\{?[\s\0]*$/.test(text) ? null : withoutLines(text.replace(/(?<=\n)\{\0*$/, ''), isOwn));
}

function fits(stored: string, { lead, records }: Layout, fields: readonly string[]): boolean {
  // A power cut can leave zeros in place of the rest.
  const text = stored.replace(/(?<!\0)\0+$/, '');
  try {
    const hasFields = (each: unknown): boolean => each instanceof Object && fields.every((field) => field in each);
    return parseJson(text, records, '').every(hasFields);
  } catch {
    const left = text.replace(/\s/g, '');
    const [first, opening] = [left.replace(lead, ''), `{"${fields[0]}":`];
    return left === '' || (lead.test(left) && (first.startsWith(opening) || opening.startsWith(first)) && isOpen(left));
  }
}

/** Whether the JSON ends before its first bracket is closed. */
function isOpen(json: string): boolean {
  let depth = 0;
  for (const [token] of json.matchAll(/\\.|"[^"\\]*(?:\\.?[^"\\]*)*"?|[[\]{}]/g)) {
    if (token === '[' || token === '{') depth += 1;
    else if ((token === ']' || token === '}') && (depth -= 1) === 0) return false;
  }
  return true;
}
