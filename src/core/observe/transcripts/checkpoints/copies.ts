// Where the copies of a conversation lie on Entire's refs, in each layout that it has had:
//
//   entire/sessions, entire/checkpoints/v1   ab/cdef…/[N/]full.jsonl, or full.log, beside its metadata.json
//   refs/entire/checkpoints/SHARD/ID         N/full.jsonl, beside its metadata.json
//   refs/entire/checkpoints/v2/full/*        ab/cdef…/N/raw_transcript, whose metadata.json is on v2/main
//   entire/COMMIT-WORKTREE                   .entire/metadata/SESSION/full.jsonl, among the project's files
//
// A long transcript goes on in NAME.001 and so on. A subagent's is tasks/CALL/agent-ID.jsonl, below its checkpoint.
import { checkpoint, compareText, groupBy, type Work } from '../../../base';
import { isShadowRef } from '../../git/checkpoint-refs';
import type { Skipped } from '../discover';
import type { CheckpointObjects } from './objects';
import type { CheckpointRef } from './refs';

/** A conversation, or one of its subagents, as one checkpoint holds it. */
export interface Copy {
  /** `REF:PATH`, as `git show` takes it. */
  place: string;
  /** What its agent would call the file. The same in all copies, when the checkpoint says whose it is. */
  name: string;
  /** When the checkpoint was made. */
  at: string;
  /** The blobs that hold it, in order. */
  blobs: string[];
  /** It is Entire's own shortened form, and not what the agent wrote. */
  compact: boolean;
}

interface Entry {
  ref: string;
  /** When the ref last moved. */
  at: string;
  path: string[];
  id: string;
}

export const NOT_HELD = 'this clone does not hold it, or it is damaged. Forge fetches nothing';

const TRANSCRIPT = /^(full\.jsonl|full\.log|raw_transcript|transcript\.jsonl|agent-[\w.-]+\.jsonl)(?:\.\d{3,})?$/;
const COMPACT = 'transcript.jsonl';
const METADATA = 'metadata.json';
const SHADOW_FOLDER = ['.entire', 'metadata'];
const DEEPEST_FOLDER = 5;

export async function findCopies(
  refs: CheckpointRef[],
  objects: CheckpointObjects,
  work: Work,
): Promise<{ copies: Copy[]; skipped: Skipped[] }> {
  const { files, skipped } = await listFiles(refs, objects, work);
  const described = files.filter(({ path }) => path.at(-1) === METADATA);
  const metadata = objects.metadata(described.map(({ id }) => id));
  const byFolder = new Map(described.map(({ ref, path, id }) => [placeOf(ref, path.slice(0, -1)), metadata[id]]));
  const metadataOf = (ref: string, folder: string[]): { session?: string; at?: string } | undefined =>
    isShadowRef(ref)
      ? { session: folder[SHADOW_FOLDER.length] }
      : byFolder.get(placeOf(ref.replace(/\/v2\/full\/.+/, '/v2/main'), folder));

  const transcripts = groupBy(
    files.filter(({ path }) => path.at(-1) !== METADATA),
    ({ ref, path }) => placeOf(ref, path).replace(/\.\d+$/, ''),
  );
  const copies = [...transcripts].flatMap(([place, parts]): Copy | [] => {
    if (!parts[0]) return [];
    const { ref, path, at } = parts[0];
    const [folder, file] = [path.slice(0, -1), TRANSCRIPT.exec(path.at(-1) ?? '')?.[1] ?? ''];
    const isSubagent = file.startsWith('agent-');
    const owners = isSubagent ? [folder.slice(0, -2), [...folder.slice(0, -2), '0']] : [folder];
    const owner = owners.map((each) => metadataOf(ref, each)).find((each) => each?.session);
    // Early versions put the day before the agent's own id.
    const session = owner?.session?.replace(/^\d{4}-\d\d-\d\d-(?=.{8})/, '') ?? place.replace(/\W+/g, '-');
    return {
      place,
      name: isSubagent ? `${session}/subagents/${file}` : `${session}.jsonl`,
      at: owner?.at ?? at,
      blobs: parts.sort((left, right) => compareText(left.path.join(), right.path.join())).map(({ id }) => id),
      compact: file === COMPACT,
    };
  });
  return { copies, skipped };
}

/** Walks all refs together, a level at a time. */
async function listFiles(
  refs: CheckpointRef[],
  objects: CheckpointObjects,
  work: Work,
): Promise<{ files: Entry[]; skipped: Skipped[] }> {
  const files: Entry[] = [];
  const skipped: Skipped[] = [];
  const commits = objects.commits(refs.map(({ commit }) => commit));
  let level = refs.flatMap(({ name: ref, commit }): Entry | [] => {
    const found = commits[commit];
    if (!found) skipped.push({ file: ref, reason: 'it does not lead to a commit that git can read' });
    return found ? { ref, at: found.at, path: [], id: found.tree } : [];
  });
  while (level.length > 0) {
    const ids = level.map(({ id }) => id);
    const trees = objects.trees(ids, (name) => name === METADATA || TRANSCRIPT.test(name));
    const next: Entry[] = [];
    for (const folder of level) {
      const entries = trees[folder.id];
      if (!entries) skipped.push({ file: placeOf(folder.ref, folder.path), reason: NOT_HELD });
      const only = isShadowRef(folder.ref) ? SHADOW_FOLDER[folder.path.length] : undefined;
      for (const [name, id, isFolder] of entries ?? []) {
        if ((only ?? name) !== name || (isFolder && folder.path.length >= DEEPEST_FOLDER)) continue;
        (isFolder ? next : files).push({ ...folder, path: [...folder.path, name], id });
      }
    }
    level = next;
    await checkpoint(work);
  }
  return { files, skipped };
}

function placeOf(ref: string, path: string[]): string {
  return `${ref.replace(/^refs\/(?:heads|remotes)\//, '')}:${path.join('/')}`;
}
