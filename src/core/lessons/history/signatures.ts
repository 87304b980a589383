import * as z from 'zod';
import { perCommit } from '../../observe/git/log';
import { readBlobs } from '../../observe/git/objects';
import type { Project } from '../../project/project';
import type { Work } from '../../project/work';
import { isProse } from './kinds';
import { hashesOf, type History } from './lines';
import type { Revert } from './stories';

/** The lines by which a reverted change is known again in one file. */
const Signature = z.object({ path: z.string(), lines: z.array(z.number()) });
export type Signature = z.infer<typeof Signature>;

/** The share of a change's lines that makes it the same change. */
export const SAME_CHANGE = 0.6;

const MAX_LINES = 200;
/** An agent brings a large change back one edit at a time, so this many lines are always enough. */
const ALWAYS_ENOUGH = 12;

/** For each revert's hash, the lines that the change added and that were nowhere in the file once it was reverted. */
export async function readSignatures(
  project: Project,
  history: History,
  reverts: readonly Revert[],
  work: Work,
): Promise<Map<string, Signature[]>> {
  const { layout, changes } = history;
  const byHash = new Map(reverts.map((revert) => [revert.commit.hash, revert]));
  const blobAfter = (hash: string, path: string): string =>
    changes.get(hash)?.find((file) => file.path === path)?.after ?? '';
  const commits = reverts.map(({ commit }) => commit).filter(({ hash }) => history.lines.has(hash));

  return perCommit(project, { name: 'signatures', layout, schema: z.array(Signature) }, commits, async (missing) => {
    const removals = missing.map(({ hash }) => ({ hash, files: removedBy(history, byHash.get(hash)) }));
    const blobs = removals.flatMap(({ hash, files }) => files.map(({ path }) => blobAfter(hash, path)));
    const left = await readBlobs(project, blobs, (text) => hashesOf(text.split('\n')), work);
    return new Map(
      removals.map(({ hash, files }) => [
        hash,
        files
          .map(({ path, lines }) => ({
            path,
            lines: lines.filter((line) => !left.get(blobAfter(hash, path))?.has(line)).slice(0, MAX_LINES),
          }))
          .filter(({ lines }) => lines.length > 0),
      ]),
    );
  });
}

/** How many of a signature's lines make it the same change again. */
export function linesNeeded(lines: number): number {
  return Math.min(ALWAYS_ENOUGH, Math.ceil(lines * SAME_CHANGE));
}

/** Prose is reworded back and forth without harm, so only code is warned of. */
export function isWarnable({ path }: Signature): boolean {
  return !isProse(path);
}

function removedBy({ lines }: History, revert: Revert | undefined): Signature[] {
  if (!revert) return [];
  const tried = revert.targets.flatMap(({ hash }) => lines.get(hash) ?? []);
  // A commit that reverts in passing removes other lines too, and without the original they cannot be told apart.
  if (tried.length === 0 && revert.claim?.announced === false) return [];
  const added = new Set(tried.flatMap((file) => file.added));
  return (lines.get(revert.commit.hash) ?? [])
    .map(({ path, removed }) => ({
      path,
      lines: tried.length > 0 ? removed.filter((line) => added.has(line)) : removed,
    }))
    .filter((file) => file.lines.length > 0);
}
