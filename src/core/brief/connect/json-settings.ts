import { applyEdits, findNodeAtLocation, modify, parseTree, type JSONPath } from 'jsonc-parser';
import type { z } from 'zod';
import { parseJson } from '../../store/json';

/** Edits of one settings file that leave the rest of its text, comments and layout as they are. */
export class JsonSettings<T> {
  private edited: string;

  /** Throws a `MalformedFile` when the text is not what the schema describes, so that it is never rewritten. */
  constructor(
    private readonly original: string | null,
    private readonly schema: z.ZodType<T>,
    private readonly file: string,
  ) {
    this.edited = original?.trim() ? original : '{}\n';
    void this.value;
  }

  get value(): T {
    return parseJson(this.edited, this.schema, this.file);
  }

  /** Null when nothing is left in the file. */
  get text(): string | null {
    if (this.edited === this.original) return this.original;
    return /^\s*\{\s*\}\s*$/.test(this.edited) ? null : this.edited;
  }

  /** Sets a value. An index of -1 appends to an array. */
  set(path: JSONPath, value: unknown): void {
    const indent = /^[ \t]+(?=")/m.exec(this.edited)?.[0] ?? '  ';
    const formattingOptions = {
      insertSpaces: !indent.startsWith('\t'),
      tabSize: indent.length,
      eol: '\n',
    };
    this.edited = applyEdits(this.edited, modify(this.edited, path, value, { formattingOptions }));
  }

  /** Removes a value, and the containers that this leaves empty. */
  remove(path: JSONPath): void {
    const tree = parseTree(this.edited);
    const node = tree && findNodeAtLocation(tree, path);
    const entry = node?.parent?.type === 'property' ? node.parent : node;
    const siblings = entry?.parent?.children;
    if (!entry || !siblings) return;
    if (siblings.length === 1 && path.length > 1) return this.remove(path.slice(0, -1));
    // The library's own removal reformats the neighbours, and damages an array that is written on one line.
    const previous = siblings[siblings.indexOf(entry) - 1];
    const end = entry.offset + entry.length;
    const from = previous ? previous.offset + previous.length : entry.offset;
    const to = previous ? end : (siblings[1]?.offset ?? end + (/^\s*,/.exec(this.edited.slice(end))?.[0].length ?? 0));
    const between = previous ? this.edited.slice(from, entry.offset) : this.edited.slice(end, to);
    const comments = /\/[/*]/.test(between) ? between.replace(',', '') : '';
    this.edited = this.edited.slice(0, from) + comments + this.edited.slice(to);
  }
}
