import { isScalar } from 'yaml';
import * as z from 'zod';
import { yamlDocument } from '../data/yaml';
import { MalformedFile } from '../errors';
import { parseFrontMatter, splitFrontMatter } from './front-matter';

/** YAML reads `2026` or `1.10` as a number, where a person meant text. */
export const Text = z.union([z.string(), z.number()]).transform(String);

/** A list, which hand-written headers also give as one comma-separated value or leave empty. */
export const TextList = z
  .union([z.array(Text), Text.transform((text) => text.split(',').map((item) => item.trim()))])
  .nullish()
  .transform((items) => items?.filter(Boolean) ?? []);

/** Parses a markdown file and checks its header. Throws {@link MalformedFile} with the line of the wrong key. */
export function parseHeaded<T>(
  text: string,
  schema: z.ZodType<T>,
  file: string,
): { header: T; body: string; bodyLine: number } {
  const { data, body, bodyLine } = parseFrontMatter(text, file);
  if (!data) throw new MalformedFile({ file, line: 1, message: 'it has no front matter' });
  const checked = schema.safeParse(data);
  if (checked.success) return { header: checked.data, body, bodyLine };
  const [issue] = checked.error.issues;
  const key = String(issue?.path[0]);
  const message = data[key] === undefined ? `the front matter lacks "${key}"` : `"${key}": ${issue?.message}`;
  throw new MalformedFile({ file, line: lineOfKey(text, key), message });
}

/** The one-based line of a header's key, or 1 when it is missing. */
export function lineOfKey(text: string, key: string): number {
  return text.split(/\r\n?|\n/).findIndex((line) => line.startsWith(`${key}:`)) + 1 || 1;
}

/** Sets keys of a header and replaces the body. Comments, other keys and line endings stay. */
export function editHeaded(text: string, file: string, changes: Record<string, unknown>, body?: string): string {
  const parsed = parseFrontMatter(text, file);
  const document = yamlDocument(splitFrontMatter(text).header, file);
  for (const [key, value] of Object.entries(changes)) {
    const node = document.createNode(value, { flow: Array.isArray(value) });
    // Left bare, a date or a word such as "no" is another type to a YAML 1.1 parser.
    if (isScalar(node)) node.type = 'QUOTE_DOUBLE';
    document.set(key, node);
  }
  const edited = `---\n${document.toString({ lineWidth: 0, flowCollectionPadding: false })}---\n${body ?? parsed.body}`;
  return text.includes('\r\n') ? edited.replaceAll('\n', '\r\n') : edited;
}
