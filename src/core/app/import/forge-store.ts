// Another Forge store. Its truth is taken, and what follows from that is learned again here.
import { ForgeError } from '../../base';
import { findLesson, readOwnLessons, recordName, type Lesson } from '../../learn';
import { conversationIdsOf, listConversations, readEpisodesAndMerged, readTombstones } from '../../observe';
import {
  FORMAT_FILE,
  STORE_FORMAT,
  Store,
  declared,
  formatIn,
  maskValue,
  withoutLines,
  type Project,
} from '../../store';
import type { Recognised } from './recognise';

/** The truth that is Forge's alone and holds in any store. The specifications' files are known as from other systems. */
const TAKEN: [kind: string, names: RegExp][] = [
  ['conversation', /^conversations\/digests\//],
  ['recorded lesson', /^lessons\/recorded\//],
  ['decision log', /^lessons\/decisions\.jsonl$/],
  ['confirmation log', /^lessons\/confirmations\.jsonl$/],
  ['answer', /^answers\//],
  ['chronicle', /^chronicle\/facts\.jsonl$/],
];

/** The store at a folder, when it is one of Forge's. It is only read. */
export function forgeStoreAt(folder: string): Store | undefined {
  const source = new Store(folder);
  const format = formatIn(source.tolerate(FORMAT_FILE, () => source.readText(FORMAT_FILE)) ?? '');
  if (format !== undefined && format > STORE_FORMAT)
    throw new ForgeError(
      'refused',
      `${folder} was written by a newer Forge (format ${format}). Update Forge to import it.`,
    );
  return format === undefined ? undefined : source;
}

/** Whether a file of a Forge store holds nothing to take, since it is made again here or concerns only its machine. */
export function isPassedOver(name: string): boolean {
  return /^(?:cache|locks)\//.test(name) || name === FORMAT_FILE || (declared(name)?.class ?? 'truth') !== 'truth';
}

export function recogniseOwn(name: string): Recognised | undefined {
  const kind = TAKEN.find(([, names]) => names.test(name))?.[0];
  return kind ? { kind, name } : undefined;
}

/** Gives a file's text without what it says of conversations that were forgotten here, or refuses the file. */
export function withoutForgotten(project: Project, other: Store): (name: string, text: string) => string {
  const ids = readTombstones(project.store).map(({ id }) => id);
  const episodes = readEpisodesAndMerged({ store: other }).filter((episode) =>
    conversationIdsOf(episode).some((id) => ids.includes(id)),
  );
  const traces = [...ids.map((id) => `${id}#`), ...episodes.map(({ id }) => id)];
  const cites = (text: string): boolean => traces.some((trace) => text.includes(trace));
  return (name, text) => {
    if (cites(name) || (!name.endsWith('.jsonl') && cites(text)))
      throw new ForgeError('refused', 'it quotes a conversation that was forgotten here');
    return cites(text) ? (withoutLines(text, cites) ?? '') : text;
  };
}

/** Takes a recorded lesson, whose words are then somebody else's. One that the store already has stays as it is. */
export function takeRecorded(store: Store, lesson: Lesson): void {
  const name = recordName(lesson.id);
  if (!declared(name)) throw new ForgeError('refused', `${lesson.id} is not the id of a lesson`);
  if (!store.exists(name)) store.writeJson(name, JSON.parse(JSON.stringify({ ...lesson, imported: true }, maskValue)));
}

/**
 * Keeps, as candidates, the other store's lessons whose evidence is not here: its digests were left out, or its commits
 * are in another clone. The caller has learned again, and holds the store's lock.
 */
export function takeUnsupported(project: Project, theirs: readonly Lesson[]): void {
  const { store } = project;
  const own = readOwnLessons(project);
  const judged = new Set([...listConversations(project), ...readTombstones(store)].map(({ id }) => id));
  for (const lesson of theirs) {
    if (findLesson(own, lesson.id) || lesson.sightings.some(({ conversationId }) => judged.has(conversationId)))
      continue;
    const doubt = 'It came from another store, and its evidence is not in this one.';
    store.tolerate(recordName(lesson.id), () => takeRecorded(store, { ...lesson, confidence: 'candidate', doubt }));
  }
}
