// Imported lines stand in the same files as a person's own. The log of imports tells them apart until they are reworded.
import * as z from 'zod';
import { shortHash } from '../base';
import { digestName } from '../observe';
import type { Fields, Store } from '../store';
import { LANDMINE_FILE } from './cartographer/entries';
import type { Lesson } from './lesson';

/** Remembers what was taken in, so that what was since edited, pruned or consumed does not come back. */
export const IMPORT_LOG = 'imported/ledger.jsonl';

/** A test of whether a line came with one of these imports. */
export function importedLines(traces: readonly Fields[] = []): (line: string) => boolean {
  const hashes = new Set(traces.flatMap(({ lines }) => (Array.isArray(lines) ? lines : [])));
  return (line) => hashes.has(shortHash(line.trimEnd()));
}

/** A test of whether a line of `landmines.md` may be somebody else's. After an import that left no trace, any may be. */
export function importedLandmines(store: Store): (line: string) => boolean {
  const traces = readTraces(store).filter(({ name }) => name === LANDMINE_FILE);
  return traces.some(({ lines }) => lines === undefined) ? () => true : importedLines(traces);
}

/** A correction repeats what was typed, which in a conversation from another store may be anybody's words. */
export function withImportedMarked(store: Store, lessons: Lesson[]): Lesson[] {
  const made = new Set(readTraces(store).flatMap(({ name, made }) => (made ? name : [])));
  const isForeign = ({ kind, sightings }: Lesson): boolean =>
    kind === 'correction' && sightings.some(({ conversationId }) => made.has(digestName(conversationId)));
  return made.size === 0
    ? lessons
    : lessons.map((lesson) => (isForeign(lesson) ? { ...lesson, imported: true } : lesson));
}

function readTraces(store: Store): Fields[] {
  return store.readOnce(IMPORT_LOG, () => store.readLines(IMPORT_LOG, z.looseObject({})));
}
