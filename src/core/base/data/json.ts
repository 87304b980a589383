import { parse as parseTolerantly, printParseErrorCode, type ParseError } from 'jsonc-parser';
import type { z } from 'zod';
import { MalformedFile, problemOf, type Problem } from '../errors';

/** Real files nest about ten deep. Far deeper ones would overflow the stack of whatever walks them. */
export const MAX_NESTING = 200;

export interface JsonLines<T> {
  records: T[];
  problems: Problem[];
}

/** Parses and checks JSON, allowing the comments and trailing commas of hand-edited files. Throws {@link MalformedFile}. */
export function parseJson<T>(text: string, schema: z.ZodType<T>, file: string): T {
  return checkShape(parseValue(text, file), schema, { file });
}

/** Parses JSON Lines. A bad line becomes a problem and costs only itself. */
export function parseJsonLines<T>(text: string, schema: z.ZodType<T>, file: string): JsonLines<T> {
  const result: JsonLines<T> = { records: [], problems: [] };
  text.split(/\r\n?|\n/).forEach((line, index) => {
    if (line.trim() === '') return;
    try {
      result.records.push(parseJson(line.trim(), schema, file));
    } catch (error) {
      result.problems.push({ ...problemOf(file, error), line: index + 1 });
    }
  });
  return result;
}

/** Checks parsed data against a schema, and throws a {@link MalformedFile} that names the first wrong field. */
export function checkShape<T>(value: unknown, schema: z.ZodType<T>, where: Omit<Problem, 'message'>): T {
  if (nestsDeeperThan(value, MAX_NESTING)) throw tooDeep(where);
  const checked = schema.safeParse(value);
  if (checked.success) return checked.data;
  const [issue] = checked.error.issues;
  const field = issue?.path.length ? `"${issue.path.join('.')}": ` : '';
  throw new MalformedFile({ ...where, message: `${field}${issue?.message ?? 'unexpected content'}` });
}

/** The one-based line that holds a character offset. */
export function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split('\n').length;
}

function parseValue(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return parseEdited(text, file);
  }
}

function parseEdited(text: string, file: string): unknown {
  if (text.trim() === '') throw new MalformedFile({ file, message: 'it is empty, where JSON was expected' });
  const errors: ParseError[] = [];
  let value: unknown;
  try {
    value = parseTolerantly(text, errors, { allowTrailingComma: true });
  } catch {
    throw tooDeep({ file });
  }
  const [first] = errors;
  if (!first) return value;
  const cause = printParseErrorCode(first.error)
    .replace(/\B[A-Z]/g, ' $&')
    .toLowerCase();
  throw new MalformedFile({ file, line: lineAt(text, first.offset), message: `not valid JSON (${cause})` });
}

function tooDeep(where: Omit<Problem, 'message'>): MalformedFile {
  return new MalformedFile({ ...where, message: `it nests deeper than the limit of ${MAX_NESTING} levels` });
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levels === 0) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (nestsDeeperThan(inner, levels - 1)) return true;
  }
  return false;
}
