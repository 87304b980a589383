import { TomlError, parse } from 'smol-toml';
import { MalformedFile } from '../errors';

export type Table = Record<string, unknown>;

/** Throws a {@link MalformedFile} that names the line. */
export function parseToml(text: string, file: string): Table {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const cause = error.message.replace(/^Invalid TOML document: |\n[^]*/g, '');
    throw new MalformedFile({ file, line: error.line, message: `not valid TOML: ${cause}` });
  }
}

export function tryParseToml(text: string): Table | undefined {
  try {
    return parseToml(text, '');
  } catch (error) {
    if (error instanceof MalformedFile) return undefined;
    throw error;
  }
}

/** The headers, settings, comments and blank lines of valid TOML. Each is the fewest whole lines that parse alone. */
export function statementsOf(text: string): string[] {
  const statements: string[] = [];
  let open = '';
  for (const line of text.split(/(?<=\n)/)) {
    open += line;
    if (!tryParseToml(open)) continue;
    statements.push(open);
    open = '';
  }
  return statements;
}

export function isTable(value: unknown): value is Table {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}
