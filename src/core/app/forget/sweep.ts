import { PARTIAL, listFolder } from '../../base';
import { ASIDE, entriesBelow, removeFile, type Project, type Store, type StoreEntry } from '../../store';
import { FOLDERS, LASTING, MANIFEST, REFLECTED, type Row, type StoredFile } from './manifest';
import { readWitnesses } from './witnesses';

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

/** Whether Forge writes files of such a name. */
export function isDeclared(name: string): boolean {
  return (
    ASIDE.test(name) || [LASTING, REFLECTED, ...MANIFEST.map(([names]) => names)].some((names) => names.test(name))
  );
}

/** Takes Forge's part out of the chosen files that the rows name. The caller holds the store's lock. */
export function sweep(
  project: Project,
  rows: readonly Row[],
  isChosen: (file: StoredFile) => boolean = () => true,
): void {
  const { store } = project;
  const known = readWitnesses(project);
  const present = new Set(storeFiles(store));
  for (const [names, rule] of rows) {
    for (const name of [...present].filter((each) => names.test(each))) {
      const file = storedFile(store, name);
      const remainder = store.tolerate(name, () => (isChosen(file) ? rule(file, known) : undefined));
      if (remainder === null) {
        removeFile(store, name);
        present.delete(name);
      } else if (remainder !== undefined && remainder !== file.text) store.writeText(name, remainder);
    }
  }
}

/** Removes the half-written replacements that killed processes left in the store and among the shared themes. */
export async function removePartials({ store, home }: Project): Promise<void> {
  const isPartial = (name: string): boolean => isDeclared(PARTIAL.exec(name)?.[1] ?? '');
  await store.withLock(() => storeFiles(store).forEach((name) => isPartial(name) && removeFile(store, name)));
  const shared = (): StoreEntry[] =>
    entriesBelow(home, 'brain').filter(({ name, isFile }) => isFile && isPartial(name));
  if (shared().length > 0) await home.withLock(() => shared().forEach(({ name }) => home.remove(name)), 'brain');
}

function storedFile(store: Store, name: string): StoredFile {
  let text: string | undefined;
  return {
    name,
    get text() {
      return (text ??= store.readText(name) ?? '');
    },
  };
}
