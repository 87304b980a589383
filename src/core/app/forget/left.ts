import { basename, join } from 'node:path';
import { distinct, inlineText, isSamePath, listFolder, slug } from '../../base';
import { readLessons, type Lesson } from '../../learn';
import {
  LINK_REASON,
  SCAN_FILE,
  Store,
  declared,
  entriesBelow,
  storeEntries,
  storeFiles,
  type ConfinedStore,
  type Project,
  type StoreEntry,
} from '../../store';
import { PENDING } from './pending';
import { isDeclared } from './sweep';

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
      store.refused.get(name) ??
      (isDeclared(name) ? NOT_KNOWN_AS_OWN : 'Forge did not write it, or it was changed since')
    );
  };
  const lasts = (name: string): boolean => {
    const { lasting = false, replaced } = declared(name) ?? {};
    return lasting && (!replaced || store.holdsOwn(name));
  };
  return storeEntries(store)
    .filter(({ name }) => store.refused.has(name) || !(lasts(name) || name === 'locks' || name === PENDING))
    .map((entry) => ({ file: store.path(entry.name), reason: reasonFor(entry) }));
}

/** The project's stores in Forge's home other than the one in use: its default one, and any that `--adopt` set aside. */
export function otherStores({ home, key, store }: Project): Left[] {
  const projects = home.path('projects');
  return listFolder(projects)
    .map(({ name }) => new Store(join(projects, name)))
    .filter(({ root }) => basename(root) === key || basename(root).startsWith(`${key}.replaced-`))
    .filter((other) => !isSamePath(other.root, store.root) && other.exists(SCAN_FILE))
    .map(({ root }) => ({ file: root, reason: 'it is another store of this project. Forget there too, or delete it' }));
}

/**
 * The files that still point into a forgotten conversation, or that quote wording which a lesson lost with it. They are
 * the records of other work, such as another episode's reflection. `before` are the lessons as they were.
 */
export function stillQuoting(project: Project, conversationId: string, before: readonly Lesson[]): Left[] {
  const wordingOf = ({ title, rule, confirmed }: Lesson): string[] => (confirmed?.reworded ? [title] : [title, rule]);
  // A confirmed line outlasts the evidence for its words, so only what is still mined counts.
  const current = readLessons(project).flatMap(({ title, rule, confirmed }) =>
    confirmed ? (confirmed.mined === undefined ? [] : [title, confirmed.mined]) : [title, rule],
  );
  const lost = before
    .filter(({ sightings }) => sightings.some((each) => each.conversationId === conversationId))
    .flatMap(wordingOf)
    .filter((text) => !current.some((other) => other.includes(text)));
  const spellings = lost.flatMap((text) => [text, inlineText(text), JSON.stringify(text).slice(1, -1)]);
  // A theme is named after its first wording, and other pages link to it by that name.
  const currentSlugs = current.map((text) => slug(text));
  const slugs = lost
    .map((text) => slug(text))
    .filter((each) => each && !currentSlugs.some((other) => other.includes(each)));
  const ref = new RegExp(`(?<![\\w.-])${conversationId.replaceAll('.', '\\.')}#`);
  const search = (store: Store, names: string[]): Left[] =>
    names.flatMap((name) => {
      const [file, text = ''] = [store.path(name), store.tolerate(name, () => store.readText(name))];
      if (
        spellings.some((each) => text.includes(each)) ||
        slugs.some((each) => `${name}\n${text}`.includes(`-${each}`))
      )
        return { file, reason: 'it is a record of other work, and quotes a lesson that drew on the conversation' };
      return ref.test(text) ? { file, reason: 'it still cites the conversation' } : [];
    });
  const { store, home } = project;
  const own = storeFiles(store).filter((name) => isDeclared(name) && !/^(?:cache|conversations)\//.test(name));
  const shared = entriesBelow(home, 'brain').flatMap(({ name, isFile }) => (isFile ? name : []));
  return [...search(store, own), ...search(home, shared)];
}

/** Each file with the first reason that was given for it. */
export function onceEach(left: readonly Left[]): Left[] {
  return distinct(left, ({ file }) => file);
}
