// YAML parses at about a megabyte a second, and a scan reads each registry many times.
import * as z from 'zod';
import { buildId, shortHash, slug } from '../../base';
import { FORMAT_FILE, type Store } from '../../store';

/** The good records of a registry, and what is wrong with the others. */
const Checked = z.object({
  entries: z.array(z.object({ at: z.union([z.string(), z.number()]), line: z.number(), value: z.unknown() })),
  problems: z.array(z.object({ line: z.number().optional(), message: z.string() })),
});
export type Checked = z.infer<typeof Checked>;

/** From this length on, the records are also kept for other processes. */
const LARGE = 64 * 1024;

const remembered = new Map<string, { text: string; checked: Checked }>();

/** The records of the registry with this name and text. `check` runs only when they are not known. */
export function cachedRecords(store: Store, name: string, text: string, check: () => Checked): Checked {
  const known = remembered.get(name);
  if (known?.text === text) return known.checked;
  const [cache, key] = [`registries/${slug(name)}`, text.length >= LARGE && shortHash(buildId(), text)];
  const saved = key ? store.readCache(cache, key, Checked) : undefined;
  const checked = saved ?? check();
  // A mere read does not make a store of a folder.
  if (key && !saved && store.exists(FORMAT_FILE)) store.writeCache(cache, key, checked);
  remembered.set(name, { text, checked });
  return checked;
}
