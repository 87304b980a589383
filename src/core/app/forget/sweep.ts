import { PARTIAL } from '../../base';
import {
  ASIDE,
  declared,
  entriesBelow,
  isNamed,
  removeFile,
  storeFiles,
  type Project,
  type Store,
  type StoreEntry,
} from '../../store';
import type { FileRule, StoredFile } from './rules';
import { readWitnesses } from './witnesses';

/** Whether Forge writes files of such a name. */
export function isDeclared(name: string): boolean {
  return ASIDE.test(name) || declared(name) !== undefined;
}

/** Takes Forge's part out of the chosen files that the rows name. The caller holds the store's lock. */
export function sweep(
  project: Project,
  rows: readonly FileRule[],
  isChosen: (file: StoredFile) => boolean = () => true,
): void {
  const { store } = project;
  const known = readWitnesses(project);
  const present = new Set(storeFiles(store));
  for (const row of rows) {
    for (const name of [...present].filter((each) => isNamed(row, each))) {
      const file = storedFile(store, name);
      const remainder = store.tolerate(name, () => (isChosen(file) ? row.rule(file, known) : undefined));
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
