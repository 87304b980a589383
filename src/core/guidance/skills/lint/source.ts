import { outlineOf } from '../../../base';

/** Replaces `remove` whole lines, from the one-based `line` on, with others. */
export interface LineEdit {
  line: number;
  remove: number;
  insert: string[];
}

export interface SkillProblem {
  code: string;
  /** An `error` can stop an agent from loading the skill. A `hint` is a matter of style. */
  level: 'error' | 'warning' | 'hint';
  message: string;
  /** One-based. */
  line: number;
  fix?: LineEdit & { title: string };
}

/** A skill whose front matter could be read. */
export interface Source {
  lines: string[];
  header: Record<string, unknown>;
  body: string;
  /** The one-based line on which the body starts. */
  bodyLine: number;
  /** The name of the skill's folder. */
  folder: string;
}

export function splitLines(text: string): string[] {
  return text.replace(/^\ufeff/, '').split(/\r\n?|\n/);
}

/** Applies an edit, leaving every other byte as it is. New lines end as the file's first line does. */
export function applyEdit(text: string, { line, remove, insert }: LineEdit): string {
  const mark = text.startsWith('\ufeff') ? '\ufeff' : '';
  const ending = /\r\n?|\n/.exec(text)?.[0] ?? '\n';
  const lines = text.slice(mark.length).match(/[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g) ?? [];
  const head = lines.slice(0, line - 1).join('');
  const added = insert.map((each) => each + ending).join('');
  const joint = head !== '' && added !== '' && !/[\r\n]$/.test(head) ? ending : '';
  return mark + head + joint + added + lines.slice(line - 1 + remove).join('');
}

/** The lines that a top-level key of the front matter takes up. A missing key takes none, at the header's end. */
export function linesOfKey(
  { lines, bodyLine }: Pick<Source, 'lines' | 'bodyLine'>,
  key: string,
): Omit<LineEdit, 'insert'> {
  const header = lines.slice(0, bodyLine - 2);
  const start = header.findIndex((line) => /^["']?([\w-]+)["']?\s*:/.exec(line)?.[1] === key);
  if (start < 0) return { line: bodyLine - 1, remove: 0 };
  const next = header.findIndex((line, index) => index > start && /^(?:#|["']?[\w][\w-]*["']?\s*:(?:\s|$))/.test(line));
  return { line: start + 1, remove: (next < 0 ? header.length : next) - start };
}

/** An edit that gives a key a value. */
export function setKey(source: Pick<Source, 'lines' | 'bodyLine'>, key: string, value: unknown): LineEdit {
  return { ...linesOfKey(source, key), insert: [keyLine(key, value)] };
}

/** JSON is a form of YAML that needs no thought about quoting. */
export function keyLine(key: string, value: unknown): string {
  const plain = typeof value === 'string' && /^(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z][a-z0-9-]*$/.test(value);
  return `${key}: ${plain ? value : JSON.stringify(value)}`;
}

/** The lines outside code blocks and comments, with their one-based numbers. */
export function proseLines(lines: readonly string[], from = 1): { line: number; text: string }[] {
  const { quotedLines } = outlineOf(lines.join('\n'));
  return lines.flatMap((text, index) => (index + 1 < from || quotedLines.has(index) ? [] : { line: index + 1, text }));
}

/** Where a section starts, and the line after its last text. `title` is tried on a heading written with `#`. */
export function locateSection(lines: readonly string[], title: RegExp): { line: number; end: number } | undefined {
  if (!lines.some((line) => /^ {0,3}#/.test(line) && title.test(line.trim()))) return undefined;
  const { headings: all, openFrom } = outlineOf(lines.join('\n'));
  // Text with a rule below it is meant as a heading only when it stands apart.
  const headings = all.filter(({ line }) => /^ *#/.test(lines[line] ?? '') || !lines[line - 1]?.trim());
  const heading = headings.find((each) => title.test(`${'#'.repeat(each.depth)} ${each.title}`));
  if (!heading) return undefined;
  const next = headings.find(({ line, depth }) => line > heading.line && depth <= heading.depth);
  const last = lines.slice(0, next?.line ?? openFrom).findLastIndex((line) => /[^\s-]/.test(line));
  return { line: heading.line + 1, end: last + 2 };
}

/** An edit that adds a section above the first of the given ones, or else at the end. */
export function addSection(lines: readonly string[], section: string[], above: RegExp): LineEdit {
  const open = outlineOf(lines.join('\n')).openSectionFrom;
  const next = locateSection(lines, above)?.line ?? (open === undefined ? undefined : open + 1);
  if (next) return { line: next, remove: 0, insert: [...section, ''] };
  return { line: lines.findLastIndex((line) => line.trim() !== '') + 2, remove: 0, insert: ['', ...section] };
}
