// Hooks load this on every edit, so it imports no library and checks its index by hand.
import { join } from 'node:path';
import { readText } from '../../base';

/** The lines that a revert took out of one file, as hashes, so that no source text is stored. */
export interface RevertedLines {
  lessonId: string;
  lines: number[];
  /** How many of them must come back before it is the same change. */
  needed: number;
}

/** By project-relative path. */
export type RevertIndex = ReadonlyMap<string, readonly RevertedLines[]>;

export interface Readded {
  lessonId: string;
  /** The one-based line of the given text at which the reverted code starts. */
  line: number;
}

export const REVERT_INDEX_FILE = 'history/reverted-lines.json';

/** A shorter line, such as `} else {` or `break;`, could belong to any change. */
const MIN_CHARACTERS = 8;
const IMPORT_OR_COMMENT = /^\s*(?:import\b|from\s.*\simport\b|#\s*include\b|use\s.*;\s*$|\/\/|\/\*|\*\s|#\s)/;

/**
 * The reverted changes that a text brings back into a file. The text is what an edit adds, or the whole new file.
 * It goes by lines, so it misses code that was rewritten and a deletion that is made again.
 * The index knows nothing of what people dismissed, so look each lesson up before warning.
 */
export function findReadded(index: RevertIndex, path: string, addedText: string): Readded[] {
  const candidates = index.get(path);
  if (!candidates) return [];
  const added = addedText.split('\n').map(lineHash);
  const present = new Set(added);
  return candidates
    .filter(({ lines, needed }) => lines.filter((line) => present.has(line)).length >= needed)
    .map(({ lessonId, lines }) => ({
      lessonId,
      line: added.findIndex((line) => line !== undefined && lines.includes(line)) + 1,
    }));
}

/** Empty when the index is missing or damaged. A scan writes it again. */
export function readRevertIndex(storeRoot: string): RevertIndex {
  try {
    const entries: unknown = JSON.parse(readText(join(storeRoot, REVERT_INDEX_FILE)) ?? '[]');
    return new Map(Array.isArray(entries) ? entries.filter(isIndexEntry) : []);
  } catch {
    return new Map();
  }
}

/** Undefined for a line that says too little to recognise. */
export function lineHash(line: string): number | undefined {
  const bare = line.replace(/[\0- \ufeff]+/g, '');
  const isTelling = bare.length >= MIN_CHARACTERS && /[a-z\u00c0-\uffff]/i.test(line) && !IMPORT_OR_COMMENT.test(line);
  return isTelling ? textHash(bare) : undefined;
}

/** 32-bit FNV-1a. */
export function textHash(text: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < text.length; index += 1) hash = Math.imul(hash ^ text.charCodeAt(index), 0x01000193);
  return hash;
}

function isIndexEntry(entry: unknown): entry is [string, RevertedLines[]] {
  const isReverted = (each: Partial<RevertedLines> | null): boolean =>
    typeof each?.lessonId === 'string' &&
    Array.isArray(each.lines) &&
    typeof each.needed === 'number' &&
    each.needed > 0;
  return Array.isArray(entry) && typeof entry[0] === 'string' && Array.isArray(entry[1]) && entry[1].every(isReverted);
}
