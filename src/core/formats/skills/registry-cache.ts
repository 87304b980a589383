// YAML parses at about a megabyte a second, and a scan reads each registry many times.
import { buildId, shortHash, slug } from '../../base';
import { FORMAT_FILE, type Store } from '../../store';

/** The good records of a registry, and what is wrong with the others. */
export interface Checked {
  entries: { at: string | number; line: number; value: unknown }[];
  problems: { line?: number; message: string }[];
}

/** From this length on, the records are also kept for other processes. */
const LARGE = 64 * 1024;

const remembered = new Map<string, { text: string; checked: Checked }>();

/** The records of the registry with this name and text. `check` runs only when they are not known. */
export function cachedRecords(store: Store, name: string, text: string, check: () => Checked): Checked {
  const known = remembered.get(name);
  if (known?.text === text) return known.checked;
  const [cache, key] = [`registries/${slug(name)}`, text.length >= LARGE && shortHash(buildId(), text)];
  const saved = key ? store.readCache<Checked>(cache, key) : undefined;
  const checked = saved ?? check();
  // A mere read does not make a store of a folder.
  if (key && !saved && store.exists(FORMAT_FILE)) store.writeCache(cache, key, checked);
  remembered.set(name, { text, checked });
  return checked;
}
