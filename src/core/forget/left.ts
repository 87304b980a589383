import { basename, join } from 'node:path';
import { SCAN_FILE } from '../project/location';
import type { Project } from '../project/project';
import { LINK_REASON, type ConfinedStore } from '../store/confined';
import { listFolder } from '../store/files';
import { Store } from '../store/store';
import type { StoreEntry } from '../store/withdraw';
import { groupBy } from '../text/collections';
import { LASTING } from './manifest';
import { PENDING } from './pending';
import { isDeclared, storeEntries, storeFiles } from './sweep';

/** A file or folder that Forget did not delete. */
export interface Left {
  file: string;
  reason: string;
}

export const NOT_KNOWN_AS_OWN = 'Forge cannot tell that it wrote what is in it';

/** All that is still in a store that was emptied. */
export function leftInStore(store: ConfinedStore): Left[] {
  const reasonFor = ({ name, isLink }: StoreEntry): string => {
    if (isLink) return LINK_REASON;
    if (name === '.git') return "git's history may still hold Forge's files";
    return (
      store.refused.get(name) ?? (isDeclared(name) ? NOT_KNOWN_AS_OWN : 'Forge did not write it, or only imported it')
    );
  };
  return storeEntries(store)
    .filter(({ name }) => store.refused.has(name) || !(LASTING.test(name) || name === 'locks' || name === PENDING))
    .map((entry) => ({ file: store.path(entry.name), reason: reasonFor(entry) }));
}

/** The project's stores in Forge's home other than the one in use: its default one, and any that `--adopt` set aside. */
export function otherStores({ home, key, store }: Project): Left[] {
  const projects = home.path('projects');
  return listFolder(projects)
    .map(({ name }) => new Store(join(projects, name)))
    .filter(({ root }) => basename(root) === key || basename(root).startsWith(`${key}.replaced-`))
    .filter((other) => other.root !== store.root && other.exists(SCAN_FILE))
    .map(({ root }) => ({ file: root, reason: 'it is another store of this project. Forget there too, or delete it' }));
}

/** The files that still point into a conversation after it was forgotten. */
export function stillCiting({ store }: Project, conversationId: string): Left[] {
  const ref = new RegExp(`(?<![\\w.-])${conversationId.replaceAll('.', '\\.')}#`);
  return storeFiles(store)
    .filter((name) => isDeclared(name) && !/^(?:cache|conversations)\//.test(name))
    .filter((name) => ref.test(store.tolerate(name, () => store.readText(name)) ?? ''))
    .map((name) => ({ file: store.path(name), reason: 'it still cites the conversation' }));
}

/** Each file with the first reason that was given for it. */
export function onceEach(left: readonly Left[]): Left[] {
  return [...groupBy(left, ({ file }) => file).values()].flatMap((group) => group.slice(0, 1));
}
