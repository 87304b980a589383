import matter from 'gray-matter';
import { Document, isNode, visit } from 'yaml';
import { MalformedFile } from '../errors';
import { yamlValue } from '../data/yaml';

export interface FrontMatter {
  /** Undefined when the file has no header. Check it with `checkShape`. */
  data: Record<string, unknown> | undefined;
  /** The text after the header, with LF line endings. */
  body: string;
  /** The one-based line on which the body starts. */
  bodyLine: number;
}

/**
 * Splits a markdown file into its YAML header and body. Throws {@link MalformedFile}.
 * gray-matter would run a `---js` header as code, and end a header at any line that starts with three dashes,
 * so it is only ever given a header that was delimited here.
 */
export function parseFrontMatter(text: string, file: string): FrontMatter {
  const { lines, opening, closing } = delimit(text);
  const opener = lines[opening]?.trimEnd() ?? '';
  if (/^---\s*[a-z]/i.test(opener)) {
    throw new MalformedFile({ file, line: opening + 1, message: 'front matter must be YAML, opened by a bare ---' });
  }
  if (opener !== '---') return { data: undefined, body: lines.join('\n'), bodyLine: 1 };
  if (closing < 0) throw new MalformedFile({ file, line: opening + 1, message: 'front matter has no closing ---' });
  const { header, body } = splitFrontMatter(text);
  // The text that it hands over starts on the opening line.
  const engine = (yaml: string): object => yamlValue(yaml, file, opening + 1) as object;
  const data: unknown = matter(`---\n${header}\n---\n`, { engines: { yaml: engine } }).data ?? {};
  if (typeof data !== 'object' || Array.isArray(data)) {
    throw new MalformedFile({ file, line: opening + 2, message: 'front matter must be a map of keys to values' });
  }
  return { data: { ...data }, body, bodyLine: closing + 2 };
}

/** The header as it is written, valid or not. It is empty when the text has none, or one that never closes. */
export function splitFrontMatter(text: string): { header: string; body: string } {
  const { lines, opening, closing } = delimit(text);
  return {
    header: lines.slice(opening + 1, Math.max(closing, 0)).join('\n'),
    body: lines.slice(closing + 1).join('\n'),
  };
}

function delimit(text: string): { lines: string[]; opening: number; closing: number } {
  const lines = text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
  const opening = lines.findIndex((line) => line.trim() !== '');
  const closes = (line: string, index: number): boolean => index > opening && /^(---|\.\.\.)\s*$/.test(line);
  return { lines, opening, closing: lines[opening]?.trimEnd() === '---' ? lines.findIndex(closes) : -1 };
}

/** Writes a header and a body. Lists are written on one line, except those named in `blockLists`. */
export function renderFrontMatter(data: Record<string, unknown>, body: string, blockLists: string[] = []): string {
  // Version 1.1 quotes text such as "no" or a date, which older parsers would read as another type.
  const document = new Document(data, { aliasDuplicateObjects: false, compat: 'yaml-1.1' });
  for (const key of Object.keys(data)) {
    const node = document.get(key, true);
    if (isNode(node) && !blockLists.includes(key)) visit(node, { Seq: (_key, list) => void (list.flow = true) });
  }
  // Left bare or folded, text of several lines can read back as something else.
  visit(document, {
    Scalar(_key, node) {
      if (typeof node.value === 'string' && node.value.includes('\n')) node.type = 'QUOTE_DOUBLE';
    },
  });
  return `---\n${document.toString({ lineWidth: 0, flowCollectionPadding: false, doubleQuotedAsJSON: true })}---\n${body}`;
}
