// Taking Forge's part out of files that may also hold a person's.
import { posix } from 'node:path';
import { removeIfEmpty } from './empty-folder';
import { listFolder } from './files';
import type { Store } from './store';

/** What is to remain of a file: its new text, null for nothing, or undefined for all of it. */
export type Remainder = string | null | undefined;

/** A line of a log, unchecked. */
export type Fields = Readonly<Record<string, unknown>>;

export interface StoreEntry {
  name: string;
  isFile: boolean;
  isLink: boolean;
}

/** Opens what remains of a page that Forge wrote and a person edited, so that it is no longer read as that page. */
export const REMAINDER_NOTE = '<!-- Forge has forgotten what it wrote here. These lines are yours. -->';

/** Leaves a file with its remainder. One that is missing or cannot be read stays as it is. */
export function withdrawFrom(store: Store, name: string, remainderOf: (text: string) => Remainder): void {
  const text = store.tolerate(name, () => store.readText(name));
  const remainder = text === undefined ? undefined : remainderOf(text);
  if (remainder === null) removeFile(store, name);
  else if (remainder !== undefined && remainder !== text) store.writeText(name, remainder);
}

/** Removes a file, and the folders that held nothing else. */
export function removeFile(store: Store, name: string): void {
  store.remove(name);
  if (store.exists(name)) return;
  for (let folder = posix.dirname(name); folder !== '.'; folder = posix.dirname(folder)) {
    if (!store.tolerate(folder, () => removeIfEmpty(store.path(folder)))) return;
  }
}

/** The lines that are not Forge's, each with its own ending. */
export function withoutLines(text: string, isOwn: (line: string) => boolean): string | null {
  const rest = text
    .split(/(?<=\n)/)
    .filter((line) => !isOwn(line.trimEnd()))
    .join('');
  return rest.trim() === '' ? null : rest;
}

/** The lines of a log that are not Forge's. A line that was cut short is judged by the text fields that it still has. */
export function withoutRecords(text: string, isOwn: (record: Fields) => boolean): string | null {
  return withoutLines(text, (line) => isOwn(fieldsIn(line)));
}

/** The fields of a JSON object, or as many of its text fields as can be made out when it is damaged. */
export function fieldsIn(json: string): Fields {
  try {
    return Object(JSON.parse(json)) as Fields;
  } catch {
    const pairs = json.startsWith('{') ? [...json.matchAll(/"(\w+)": ?(?:"([^"]*))?/g)] : [];
    return Object.fromEntries(pairs.reverse().map(([, key, value]) => [key, value ?? '']));
  }
}

/** What is at any depth in a folder, in order. A link is listed and not followed, and so is a folder that cannot be read. */
export function entriesBelow(store: Store, folder: string): StoreEntry[] {
  const entries = store.tolerate(folder, () => listFolder(store.path(folder)));
  if (!entries) return [{ name: folder, isFile: false, isLink: false }];
  return entries.flatMap((entry) => {
    const name = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entriesBelow(store, name);
    return { name, isFile: entry.isFile(), isLink: entry.isSymbolicLink() };
  });
}
