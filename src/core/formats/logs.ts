import { fieldsIn, type Fields, type Store } from '../store';

/**
 * Keeps the newest `limit` of the lines that `mayGo` picks, and every other line. Gives those that went.
 * The caller holds the store's lock.
 */
export function trimLog(store: Store, name: string, limit: number, mayGo: (fields: Fields) => boolean): Fields[] {
  const text = store.tolerate(name, () => store.readText(name)) ?? '';
  const lines = text.split(/(?<=\n)/);
  // Bytes that are not text could not be written back as they are.
  if (lines.length <= limit || text.includes('\ufffd')) return [];
  const picked = lines.map((line, at) => ({ at, fields: fieldsIn(line) })).filter(({ fields }) => mayGo(fields));
  const old = new Map(picked.slice(0, Math.max(picked.length - limit, 0)).map(({ at, fields }) => [at, fields]));
  if (old.size > 0) store.writeText(name, lines.filter((_, at) => !old.has(at)).join(''));
  return [...old.values()];
}
