// Imported lines stand in the same files as a person's own. The log of imports tells them apart until they are reworded.
import * as z from 'zod';
import { namesHome, shortHash, unique } from '../base';
import { digestName, listConversations } from '../observe';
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

/** As many of this machine's conversations as make a lesson by themselves. */
const ENOUGH_HERE = 2;
const ELSEWHERE = {
  machine: 'It rests on conversations from git, and may hold only on the machines where they ran.',
  sandbox: 'It rests on conversations from git, and may hold only in the sandboxes where they ran.',
};

/**
 * A correction repeats what was typed, which in a conversation from another store or from git may be anybody's words.
 * And what conversations from git show of a machine is no more than a candidate on this one.
 */
export function withImportedMarked(store: Store, lessons: Lesson[]): Lesson[] {
  const made = importedDigests(store);
  const fromGit = new Set(listConversations({ store }).flatMap(({ id, fromGit }) => (fromGit ? id : [])));
  if (made.size + fromGit.size === 0) return lessons;
  return lessons.map((lesson) => {
    const ids = unique(lesson.sightings.map(({ conversationId }) => conversationId));
    const here = ids.filter((id) => !fromGit.has(id)).length;
    const isForeign = lesson.kind === 'correction' && ids.some((id) => fromGit.has(id) || made.has(digestName(id)));
    const marked = isForeign ? { ...lesson, imported: true } : lesson;
    const doubt = here < ids.length && lesson.confidence === 'sure' ? doubtFromAfar(lesson, here) : undefined;
    return doubt ? { ...marked, confidence: 'candidate', doubt } : marked;
  });
}

/** A rule about a home folder is one machine's whatever its scope, and one that spells it out may be anybody's. */
function doubtFromAfar({ scope, rule }: Lesson, conversationsHere: number): string | undefined {
  if (namesHome(rule)) return ELSEWHERE.machine;
  if (conversationsHere >= ENOUGH_HERE) return undefined;
  if (scope !== 'repository') return ELSEWHERE[scope];
  return /[\s`]~[\\/]/.test(rule) ? ELSEWHERE.machine : undefined;
}

function importedDigests(store: Store): Set<unknown> {
  return new Set(readTraces(store).flatMap(({ name, made }) => (made ? name : [])));
}

function readTraces(store: Store): Fields[] {
  return store.readOnce(IMPORT_LOG, () => store.readLines(IMPORT_LOG, z.looseObject({})));
}

/** A test of whether a conversation came with an import or from git, and so may be anybody's. */
export function isForeignConversation(store: Store): (conversation: { id: string; fromGit?: boolean }) => boolean {
  const made = importedDigests(store);
  return ({ id, fromGit }) => fromGit === true || made.has(digestName(id));
}
