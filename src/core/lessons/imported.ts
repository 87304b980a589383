import * as z from 'zod';
import type { Project } from '../project/project';
import { shortHash } from '../text/hash';
import { LANDMINE_FILE, parseBlocks, readEntry } from './cartographer/entries';
import { isHandwrittenEntry } from './cartographer/handwritten';
import type { Lesson } from './lesson';
import { isQuotable } from './quotable';
import { landmineFrom } from './recorded';

/** Remembers what was taken in, so that what was since edited, pruned or consumed does not come back. */
export const IMPORT_LEDGER = 'imported/ledger.jsonl';

export const ImportRecord = z.object({
  hash: z.string(),
  name: z.string().optional(),
  /** For a landmine file, the hash of each entry's words. */
  entries: z.array(z.string()).optional(),
});

/** What tells a file's entries from the person's own, once they stand in one file. Rewording an entry makes it theirs. */
export function entryHashes(landmineFile: string): string[] {
  return parseBlocks(landmineFile)
    .filter(isHandwrittenEntry)
    .map(readEntry)
    .filter(({ title }) => title.trim() !== '')
    .map((record) => hashOf(landmineFrom(record, '')));
}

/** Marks the lessons whose words came with an import. */
export function markImported({ store }: Project, lessons: readonly Lesson[]): Lesson[] {
  const records = store.readLines(IMPORT_LEDGER, ImportRecord).filter(({ name }) => name === LANDMINE_FILE);
  const hashes = new Set(records.flatMap(({ entries = [] }) => entries));
  // Without hashes, any entry of the file may be one of them.
  const isUnknown = records.some(({ entries }) => entries === undefined);
  return lessons.map((lesson) => {
    const isImported =
      (hashes.size > 0 && hashes.has(hashOf(lesson))) || (isUnknown && lesson.evidence[0]?.label === 'Written');
    return isImported ? { ...lesson, imported: true, riskyFix: !isQuotable(lesson.rule) || undefined } : lesson;
  });
}

function hashOf({ title, rule }: Lesson): string {
  return shortHash(title, rule);
}
