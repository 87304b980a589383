import { Document, LineCounter, isCollection, isMap, isNode, isScalar, isSeq, visit, type Node } from 'yaml';
import type * as z from 'zod';
import { MalformedFile, checkShape, describeCause, describeError, yamlDocument } from '../../base';
import type { Remainder, Store } from '../../store';
import { cachedRecords, type Checked } from './registry-cache';

/** A YAML file of the store whose records sit in a list or a map under one key. */
export interface Registry<T> {
  name: string;
  key: string;
  shape: 'list' | 'map';
  record: z.ZodType<T>;
}

export interface Entry<T> {
  /** The record's index in a list, or its key in a map. */
  at: string | number;
  line: number;
  value: T;
}

/** The good records of a registry. A bad record, or a bad file, is added to the store's problems with its line. */
export function readRegistry<T>(store: Store, registry: Registry<T>): Entry<T>[] {
  return store.tolerate(registry.name, () => entriesOf(store, registry, store.readText(registry.name) ?? '')) ?? [];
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
  const { result, text, document } = edited(store, registry, edit);
  if (text === undefined) return result;
  store.writeText(registry.name, text);
  // The document is at hand, so the next read need not parse what was just written.
  const lines = linesAsWritten(text, registry.key);
  if (lines.length === placesIn(document, registry.key).length)
    cachedRecords(store, registry.name, text, () => checkRecords(store, registry, { document, lines }));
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
): { result: R; text: string | undefined; document: Document } {
  const text = store.readText(registry.name) ?? '';
  const entries = entriesOf(store, registry, text);
  const { document } = parse(store, registry, text);
  lastParsed.delete(registry.name);
  const records = document.get(registry.key);
  if (!isCollection(records)) document.set(registry.key, document.createNode(registry.shape === 'list' ? [] : {}));
  // `gaps: []` would otherwise keep every later record on that one line.
  else if (records.items.length === 0) records.flow = false;
  const before = JSON.stringify(document);
  const result = edit(document, entries);
  if (JSON.stringify(document) === before) return { result, text: undefined, document };
  const rendered = document.toString({ lineWidth: 0, flowCollectionPadding: false });
  return { result, text: text.includes('\r\n') ? rendered.replaceAll('\n', '\r\n') : rendered, document };
}

/** Why {@link editRegistry} would throw, or undefined when it would not. */
export function unwritableReason(store: Store, registry: Registry<unknown>): string | undefined {
  try {
    entriesOf(store, registry, store.readText(registry.name) ?? '');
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

interface Parsed {
  document: Document;
  /** The line on which each record starts. */
  lines: number[];
}

/** An edit usually follows a read. */
const lastParsed = new Map<string, Parsed & { text: string }>();

function parse(store: Store, { name, key, shape }: Registry<unknown>, text: string): Parsed {
  const file = store.path(name);
  const known = lastParsed.get(name);
  if (known?.text === text) return known;
  const counter = new LineCounter();
  const document = yamlDocument(text, file, 1, counter);
  const lineOf = (node: unknown): number => counter.linePos((isNode(node) && node.range?.[0]) || 0).line || 1;
  // Older parsers would read an unquoted date, or "no", as something other than text.
  document.schema.compat = new Document(null, { compat: 'yaml-1.1' }).schema.compat;
  const { contents } = document;
  if (contents === null || (isScalar(contents) && contents.value === null)) document.contents = document.createNode({});
  if (!isMap(document.contents)) throw new MalformedFile({ file, line: 1, message: `it must be a map with "${key}"` });
  const records = document.get(key, true);
  if (document.get(key) != null && !(shape === 'list' ? isSeq(records) : isMap(records))) {
    throw new MalformedFile({ file, line: lineOf(records), message: `"${key}" must be a ${shape}` });
  }
  const parsed = { text, document, lines: placesIn(document, key).map(({ node }) => lineOf(node)) };
  lastParsed.set(name, parsed);
  return parsed;
}

function entriesOf<T>(store: Store, registry: Registry<T>, text: string): Entry<T>[] {
  const check = (): Checked => checkRecords(store, registry, parse(store, registry, text));
  const { entries, problems } = cachedRecords(store, registry.name, text, check);
  for (const problem of problems) store.report({ ...problem, file: store.path(registry.name) });
  return [...entries] as Entry<T>[];
}

function checkRecords(store: Store, { name, key, record }: Registry<unknown>, { document, lines }: Parsed): Checked {
  const file = store.path(name);
  const records = recordsOf(document, key, file);
  const checked: Checked = { entries: [], problems: [] };
  placesIn(document, key).forEach(({ at }, index) => {
    const line = lines[index] ?? 1;
    try {
      checked.entries.push({ at, line, value: checkShape(records[at], record, { file, line }) });
    } catch (error) {
      checked.problems.push({ line, message: describeCause(error) });
    }
  });
  return checked;
}

function recordsOf(document: Document, key: string, file: string): Record<string | number, unknown> {
  try {
    return Object(document.toJS()[key]);
  } catch (error) {
    throw new MalformedFile({ file, message: `not valid YAML (${describeCause(error)})` });
  }
}

function placesIn(document: Document, key: string): { at: string | number; node: unknown }[] {
  const records = document.get(key);
  if (isMap(records)) return records.items.map((pair) => ({ at: String(pair.key), node: pair.key }));
  return isSeq(records) ? records.items.map((node, at) => ({ at, node })) : [];
}

/** In the layout that Forge writes, a record is a line under its key that is indented by two spaces. */
function linesAsWritten(text: string, key: string): number[] {
  let isInside = false;
  return text.split('\n').flatMap((line, index) => {
    if (/^[^\s#]/.test(line)) isInside = line.startsWith(`${key}:`);
    return isInside && /^ {2}[^\s#]/.test(line) ? index + 1 : [];
  });
}
