// Taking Forge's part out of files that may also hold a person's.
import { posix } from 'node:path';
import { listFolder, removeIfEmpty } from '../base';
import { FOLDERS } from './manifest';
import type { Remainder } from './remainder';
import type { Store } from './store';

export interface StoreEntry {
  name: string;
  isFile: boolean;
  isLink: boolean;
}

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

/** What is in a store. A folder in which Forge never writes is one entry. */
export function storeEntries(store: Store): StoreEntry[] {
  return listFolder(store.root).flatMap((entry) =>
    entry.isDirectory() && FOLDERS.includes(entry.name)
      ? entriesBelow(store, entry.name)
      : { name: entry.name, isFile: entry.isFile(), isLink: entry.isSymbolicLink() },
  );
}

export function storeFiles(store: Store): string[] {
  return storeEntries(store).flatMap(({ name, isFile }) => (isFile ? name : []));
}
