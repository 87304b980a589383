import { findNodeAtLocation, parseTree, type JSONPath, type Node } from 'jsonc-parser';
import type { z } from 'zod';
import { parseJson } from '../../base';

/**
 * Edits of one settings file that leave the rest of its text, comments and layout as they are.
 * The parser's own edits are not used, because they reformat the neighbours of what they change.
 */
export class JsonSettings<T> {
  private edited: string;

  /** Throws a `MalformedFile` when the text is not what the schema describes, so that it is never rewritten. */
  constructor(
    given: string,
    private readonly schema: z.ZodType<T>,
    private readonly file: string,
  ) {
    this.edited = given.trim() ? given : '{}\n';
    void this.value;
  }

  get value(): T {
    return parseJson(this.edited, this.schema, this.file);
  }

  get text(): string {
    return this.edited;
  }

  /** Adds a value that is not there yet, with any containers that it needs. An index of -1 appends to an array. */
  add(path: JSONPath, value: unknown): void {
    const key = path.at(-1);
    const container = nodeAt(this.edited, path.slice(0, -1));
    if (!container) return this.add(path.slice(0, -1), key === -1 ? [value] : { [String(key)]: value });
    const last = container.children?.at(-1);
    const unit = /^[ \t]+(?=")/m.exec(this.edited)?.[0] ?? '  ';
    const outer = /^[ \t]*/.exec(this.edited.slice(this.edited.lastIndexOf('\n', container.offset) + 1))?.[0] ?? '';
    const isOneLine = !this.edited.slice(container.offset, endOf(container)).includes('\n');
    const [lineBreak, indent] = last && isOneLine ? [' ', ''] : [`\n${outer}${unit}`, unit];
    const name = key === -1 ? '' : `${JSON.stringify(key)}: `;
    const entry = lineBreak + name + JSON.stringify(value, null, indent).replaceAll('\n', lineBreak);
    const at = last ? endOf(last) : container.offset + 1;
    this.splice(at, at, last ? `,${entry}` : entry + (isOneLine ? `\n${outer}` : ''));
  }

  /** Removes a value, and the containers that this leaves empty, unless the text `original` has them. */
  remove(path: JSONPath, original: string): void {
    const node = nodeAt(this.edited, path);
    const entry = node?.parent?.type === 'property' ? node.parent : node;
    const container = entry?.parent;
    if (!entry || !container?.children) return;
    const siblings = container.children;
    const position = siblings.indexOf(entry);
    const [previous, next] = [siblings[position - 1], siblings[position + 1]];
    const from = previous ? endOf(previous) : next ? entry.offset : container.offset + 1;
    const to = previous ? endOf(entry) : (next?.offset ?? endOf(container) - 1);
    const around = this.edited.slice(from, entry.offset) + this.edited.slice(endOf(entry), to);
    // Its comma goes with it, and comments beside it stay.
    const kept = around.replace(/\/\/.*|\/\*[^]*?\*\/|,/g, (found) => (found === ',' ? '' : found));
    this.splice(from, to, kept.trim() && kept);
    const outer = path.slice(0, -1);
    const isEmptied = siblings.length === 1 && !kept.trim();
    if (isEmptied && outer.length > 0 && !nodeAt(original, outer)) this.remove(outer, original);
  }

  private splice(from: number, to: number, text: string): void {
    this.edited = this.edited.slice(0, from) + text + this.edited.slice(to);
  }
}

function nodeAt(text: string, path: JSONPath): Node | undefined {
  const tree = parseTree(text, [], { allowTrailingComma: true });
  return tree && findNodeAtLocation(tree, path);
}

function endOf(node: Node): number {
  return node.offset + node.length;
}
