import { compareText, distinct, groupBy, sum, versionOf, type Work } from '../../../base';
import type { Project, Repository } from '../../../store';
import { checkpointFingerprint, objectsFingerprint } from '../../git/fingerprint';
import { readLayout } from '../../git/layout';
import { gitPlaceOf, heldObjects } from '../../git/raw';
import type { Discovered, Skipped, TranscriptPath } from '../discover';
import type { InGit } from './bytes';
import { NOT_HELD, findCopies, type Copy } from './copies';
import { CheckpointObjects } from './objects';
import { readCheckpointRefs, unlisted, type CheckpointRef } from './refs';

type HeldCopy = Omit<InGit, 'git'> & { place: string; size: number };

interface Listing {
  /** Each transcript's copies, the fullest first. */
  transcripts: HeldCopy[][];
  skipped: Skipped[];
  /** The objects that the clone lacked, and how the places stood where they would arrive. */
  missing: string[];
  arrivals: string;
}

const CACHE = 'git/checkpoints';
const ONLY_COMPACT = "only Entire's compacted copy of this conversation is here, and Forge reads the agent's own";

/** Lists the fullest copy of each transcript on the checkpoint refs. It starts no git while they stand still. */
export async function discoverCheckpoints(project: Project, work: Work): Promise<Discovered> {
  const { repository, store } = project;
  if (!repository) return { paths: [], skipped: [] };
  try {
    // Taken before reading, so that a checkpoint made meanwhile is picked up by the next scan.
    const key = `${versionOf('reading')} ${checkpointFingerprint(repository)}`;
    const { refs, skipped } = await readCheckpointRefs(project, repository, work);
    if (refs.length === 0) return { paths: [], skipped };
    let listing = store.readCache<Listing>(CACHE, key);
    if (!listing || listing.arrivals !== objectsFingerprint(repository, listing.missing)) {
      listing = await list(project, repository, refs, work);
      store.writeCache(CACHE, key, listing);
    }
    const git = gitPlaceOf(project);
    const paths = listing.transcripts.flatMap(
      (copies) =>
        copies.reduceRight<TranscriptPath | undefined>(
          (otherwise, { place, size, ...copy }) => ({
            file: place,
            size,
            stamp: stampOf(copy),
            inGit: { git, ...copy },
            otherwise,
          }),
          undefined,
        ) ?? [],
    );
    return { paths, skipped: [...skipped, ...listing.skipped] };
  } catch (error) {
    work.signal?.throwIfAborted();
    return { paths: [], skipped: [unlisted(error)] };
  }
}

async function list(project: Project, repository: Repository, refs: CheckpointRef[], work: Work): Promise<Listing> {
  work.progress?.('Looking for checkpoints');
  const git = gitPlaceOf(project);
  const isPartial = (await readLayout(project, repository, work)).missing !== 'nothing';
  const held = isPartial
    ? heldObjects(
        git,
        refs.map(({ commit }) => commit),
      )
    : undefined;
  const objects = new CheckpointObjects(project.store, git, (id) => held?.has(id) ?? true);
  const { copies, skipped } = await findCopies(refs, objects, work);
  const sizes = objects.sizes(copies.flatMap(({ blobs, compact }) => (compact ? [] : blobs)));
  objects.save();

  const isHeld = ({ blobs, compact }: Copy): boolean => !compact && blobs.every((id) => sizes[id] !== undefined);
  const transcripts: HeldCopy[][] = [];
  for (const versions of groupBy(copies, ({ name }) => name).values()) {
    const newestFirst = versions.toSorted((left, right) => compareText(right.at, left.at));
    const newest = newestFirst.find(({ compact }) => !compact);
    // An older copy that is missing would have added nothing to a newer one.
    if (!newest) skipped.push({ file: newestFirst[0]?.place ?? '', reason: ONLY_COMPACT });
    else if (!isHeld(newest)) skipped.push({ file: newest.place, reason: NOT_HELD });
    const readable = newestFirst
      .filter(isHeld)
      .reverse()
      .map(({ place, name, at, blobs: ids }) => {
        const blobs = ids.map((id) => ({ id, size: sizes[id] ?? 0 }));
        return { place, name, at, blobs, size: sum(blobs.map(({ size }) => size)) };
      });
    transcripts.push(distinct(readable, stampOf).sort((left, right) => right.size - left.size));
  }
  const missing = [...objects.missing];
  return { transcripts, skipped, missing, arrivals: objectsFingerprint(repository, missing) };
}

function stampOf({ blobs }: Pick<InGit, 'blobs'>): string {
  return blobs.map(({ id }) => id).join(' ');
}
