import { unique, type Work } from '../../base';
import { perCommit, readBlobs, type Change } from '../../observe';
import type { Project } from '../../store';
import { isProse } from './kinds';
import { hashesOf, type FileLines, type History } from './lines';
import { lineHash, textHash } from './readded';
import type { Revert } from './stories';

type Hashes = number[];
/** How a reverted change is known again in one file: its lines, the names that it brought, and what it had replaced. */
export interface Signature {
  path: string;
  lines: Hashes;
  names: Hashes;
  restored: Hashes;
}

/** A file's lines and names, as hashes. */
export interface Contents {
  lines: ReadonlySet<number>;
  names: ReadonlySet<number>;
}
export const NO_CONTENTS: Contents = { lines: new Set(), names: new Set() };

/** The share of a change's lines that makes it the same change, which is seldom typed again to the letter. */
export const SAME_CHANGE = 0.6;

/** This many of a file's lines tell a change well enough, and keep the index that hooks load small. */
const MAX_LINES = 200;
/** An agent brings a large change back one edit at a time, so this many lines are always enough. */
const ALWAYS_ENOUGH = 12;

/** For each revert's hash, what the change added that was nowhere in the file once it was reverted. */
export async function readSignatures(
  project: Project,
  history: History,
  reverts: readonly Revert[],
  work: Work,
): Promise<Map<string, Signature[]>> {
  const { layout } = history;
  const byHash = new Map(reverts.map((revert) => [revert.commit.hash, revert]));
  const commits = reverts.map(({ commit }) => commit).filter(({ hash }) => history.lines.has(hash));

  return perCommit(project, { name: 'signatures', layout }, commits, async (missing) => {
    const reverted = missing.map(({ hash }) => ({ hash, files: revertedIn(history, byHash.get(hash)) }));
    const blobs = reverted.flatMap(({ files }) => files.flatMap(({ before, after }) => [before, after]));
    const texts = await readBlobs(project, blobs, (text) => text.split('\n'), work);
    const signatureOf = ({ path, before, after, added, removed }: FileLines & Change): Signature => {
      const left = contentsOf(texts.get(after) ?? []);
      const own = new Set(removed);
      const { names } = contentsOf(texts.get(before)?.filter((line) => own.has(lineHash(line) ?? NaN)) ?? []);
      return {
        path,
        lines: removed.filter((line) => !left.lines.has(line)).slice(0, MAX_LINES),
        names: [...names].filter((name) => !left.names.has(name)).slice(0, MAX_LINES),
        restored: added.slice(0, MAX_LINES),
      };
    };
    return new Map(reverted.map(({ hash, files }) => [hash, files.map(signatureOf)]));
  });
}

export function contentsOf(lines: readonly string[]): Contents {
  const names = lines.flatMap((line) => (lineHash(line) === undefined ? [] : (line.match(/[a-z_]\w{2,}/gi) ?? [])));
  return { lines: hashesOf(lines), names: new Set(unique(names).map(textHash)) };
}

/** How many of a signature's lines make it the same change again. */
export function linesNeeded(lines: number): number {
  return Math.min(ALWAYS_ENOUGH, Math.ceil(lines * SAME_CHANGE));
}

/** Prose is reworded back and forth without harm, so only code is warned of. */
export function isWarnable({ path, lines }: Signature): boolean {
  return lines.length > 0 && !isProse(path);
}

function revertedIn({ lines, changes }: History, revert: Revert | undefined): (FileLines & Change)[] {
  if (!revert) return [];
  const tried = revert.targets.flatMap(({ hash }) => lines.get(hash) ?? []);
  // A commit that reverts in passing removes other lines too, and without the original they cannot be told apart.
  if (tried.length === 0 && revert.claim?.announced === false) return [];
  const among = (hashes: number[], side: 'added' | 'removed'): number[] => {
    const original = new Set(tried.flatMap((file) => file[side]));
    return tried.length > 0 ? hashes.filter((line) => original.has(line)) : hashes;
  };
  return (lines.get(revert.commit.hash) ?? []).flatMap((file) => {
    const change = changes.get(revert.commit.hash)?.find(({ path }) => path === file.path);
    const [added, removed] = [among(file.added, 'removed'), among(file.removed, 'added')];
    return change && added.length + removed.length > 0 ? { ...change, added, removed } : [];
  });
}
