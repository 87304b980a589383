import { Document, LineCounter, isCollection, isMap, isNode, isScalar, isSeq, visit, type Node } from 'yaml';
import * as z from 'zod';
import { MalformedFile, describeCause, describeError, problemOf, type Problem } from '../store/errors';
import { checkShape } from '../store/json';
import type { Store } from '../store/store';
import type { Remainder } from '../store/withdraw';
import { yamlDocument } from '../store/yaml';

/** A YAML file of the store whose records sit in a list or a map under one key. */
export interface Registry<T> {
  name: string;
  key: string;
  shape: 'list' | 'map';
  record: z.ZodType<T>;
}

/** A field of free text, which YAML reads as a number when it looks like one. */
export const Text = z.union([z.string(), z.number().transform(String)], 'expected text').nullish();

export interface Entry<T> {
  /** The record's index in a list, or its key in a map. */
  at: string | number;
  line: number;
  value: T;
}

/** The good records of a registry. A bad record, or a bad file, is added to the store's problems with its line. */
export function readRegistry<T>(store: Store, registry: Registry<T>): Entry<T>[] {
  return store.tolerate(registry.name, () => entriesOf(store, registry, open(store, registry))) ?? [];
}

/**
 * Edits a registry, keeping its comments, its line endings and the keys that Forge does not know.
 * Throws when the file is malformed, and so leaves it as it is. The caller holds the store's lock.
 */
export function editRegistry<T, R>(
  store: Store,
  registry: Registry<T>,
  edit: (document: Document, entries: Entry<T>[]) => R,
): R {
  const { result, text } = edited(store, registry, edit);
  if (text !== undefined) store.writeText(registry.name, text);
  return result;
}

/** What remains of a registry once `withdraw` has taken Forge's part out: null when it holds no record or remark. */
export function remainderOfRegistry<T>(
  store: Store,
  registry: Registry<T>,
  withdraw: (document: Document, entries: Entry<T>[]) => void,
): Remainder {
  const { text, result: isBare } = edited(store, registry, (document, entries) => {
    withdraw(document, entries);
    const { [registry.key]: records, last_updated, ...others } = document.toJS() as Record<string, object>;
    return Object.keys({ ...records, ...others }).length === 0 && !hasComments(document);
  });
  return isBare && text !== undefined ? null : text;
}

export function hasComments(node: Document | Node): boolean {
  let found = Boolean(node.comment ?? node.commentBefore);
  visit(node, { Node: (_key, inner) => void (found ||= Boolean(inner.comment ?? inner.commentBefore)) });
  return found;
}

/** The text is undefined when the edit changed nothing. */
function edited<T, R>(
  store: Store,
  registry: Registry<T>,
  edit: (document: Document, entries: Entry<T>[]) => R,
): { result: R; text: string | undefined } {
  const opened = open(store, registry);
  const { document, text } = opened;
  lastParsed.delete(registry.name);
  const entries = entriesOf(store, registry, opened);
  const records = document.get(registry.key);
  if (!isCollection(records)) document.set(registry.key, document.createNode(registry.shape === 'list' ? [] : {}));
  // `gaps: []` would otherwise keep every later record on that one line.
  else if (records.items.length === 0) records.flow = false;
  const before = JSON.stringify(document);
  const result = edit(document, entries);
  if (JSON.stringify(document) === before) return { result, text: undefined };
  const rendered = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return { result, text: text.includes('\r\n') ? rendered.replaceAll('\n', '\r\n') : rendered };
}

/** Why {@link editRegistry} would throw, or undefined when it would not. */
export function unwritableReason(store: Store, registry: Registry<unknown>): string | undefined {
  try {
    open(store, registry);
    return undefined;
  } catch (error) {
    return `Mend this file first. ${describeError(error)}`;
  }
}

/** Sets fields of the map at a path. An undefined value removes its field. */
export function setFields(document: Document, path: (string | number)[], fields: Record<string, unknown>): void {
  for (const [key, value] of Object.entries(fields)) {
    const old = document.getIn([...path, key]);
    if (JSON.stringify(old) === JSON.stringify(value)) continue;
    if (value === undefined) document.deleteIn([...path, key]);
    else document.setIn([...path, key], typeof value === 'object' ? document.createNode(value) : value);
  }
}

interface Opened {
  text: string;
  document: Document;
  lines: LineCounter;
  records: Record<string | number, unknown>;
  /** The records once they have been checked. */
  checked?: { entries: Entry<unknown>[]; problems: Omit<Problem, 'file'>[] };
}

/** A scan reads each registry many times, and YAML parses slowly. */
const lastParsed = new Map<string, Opened>();

function open(store: Store, { name, key, shape }: Registry<unknown>): Opened {
  const file = store.path(name);
  const text = store.readText(name) ?? '';
  const known = lastParsed.get(name);
  if (known?.text === text) return known;
  const lines = new LineCounter();
  const document = yamlDocument(text, file, 1, lines);
  // Older parsers would read an unquoted date, or "no", as something other than text.
  document.schema.compat = new Document(null, { compat: 'yaml-1.1' }).schema.compat;
  const { contents } = document;
  if (contents === null || (isScalar(contents) && contents.value === null)) document.contents = document.createNode({});
  if (!isMap(document.contents)) throw new MalformedFile({ file, line: 1, message: `it must be a map with "${key}"` });
  const records = document.get(key, true);
  if (document.get(key) != null && !(shape === 'list' ? isSeq(records) : isMap(records))) {
    throw new MalformedFile({ file, line: lineOf(lines, records), message: `"${key}" must be a ${shape}` });
  }
  const opened = { text, document, lines, records: recordsOf(document, key, file) };
  lastParsed.set(name, opened);
  return opened;
}

function recordsOf(document: Document, key: string, file: string): Opened['records'] {
  try {
    return Object(document.toJS()[key]);
  } catch (error) {
    throw new MalformedFile({ file, message: `not valid YAML (${describeCause(error)})` });
  }
}

function entriesOf<T>(store: Store, registry: Registry<T>, opened: Opened): Entry<T>[] {
  const file = store.path(registry.name);
  opened.checked ??= checkRecords(registry, opened, file);
  for (const problem of opened.checked.problems) store.report({ ...problem, file });
  return [...opened.checked.entries] as Entry<T>[];
}

function checkRecords(
  { key, record }: Registry<unknown>,
  { document, lines, records }: Opened,
  file: string,
): NonNullable<Opened['checked']> {
  const checked: NonNullable<Opened['checked']> = { entries: [], problems: [] };
  const node = document.get(key);
  if (!isCollection(node)) return checked;
  const places = isMap(node)
    ? node.items.map((pair) => ({ at: String(pair.key), line: lineOf(lines, pair.key) }))
    : node.items.map((item, at) => ({ at, line: lineOf(lines, item) }));
  for (const { at, line } of places) {
    try {
      checked.entries.push({ at, line, value: checkShape(records[at], record, { file, line }) });
    } catch (error) {
      checked.problems.push(problemOf(file, error));
    }
  }
  return checked;
}

function lineOf(lines: LineCounter, node: unknown): number {
  return lines.linePos((isNode(node) && node.range?.[0]) || 0).line || 1;
}
