import { describeError, versionOf, type Work } from '../../../base';
import type { Project, Repository } from '../../../store';
import { CHECKPOINT_PLACES, isCheckpointRef } from '../../git/checkpoint-refs';
import { checkpointFingerprint, looseCheckpointRefs } from '../../git/fingerprint';
import { runGit } from '../../git/run';
import type { Skipped } from '../discover';

export interface CheckpointRef {
  name: string;
  commit: string;
}

export interface CheckpointRefs {
  /** By name. */
  refs: CheckpointRef[];
  skipped: Skipped[];
}

const CACHE = 'git/checkpoint-refs';

/** Whether the repository has checkpoint refs, local or remote-tracking. Nothing that they hold is read. */
export async function hasCheckpoints(project: Project, work: Work): Promise<boolean> {
  const { repository } = project;
  return repository !== undefined && (await readCheckpointRefs(project, repository, work)).refs.length > 0;
}

/** It starts git only when such a ref may have moved. */
export async function readCheckpointRefs(
  project: Project,
  repository: Repository,
  { signal }: Work,
): Promise<CheckpointRefs> {
  try {
    const key = `${versionOf('reading')} ${checkpointFingerprint(repository)}`;
    const known = project.store.readCache<CheckpointRefs>(CACHE, key);
    if (known) return known;
    const loose = looseCheckpointRefs(repository);
    const args = ['for-each-ref', '--format=%(refname) %(objectname)', ...CHECKPOINT_PLACES];
    const output = await runGit(project, args, { signal });
    const refs = [...output.matchAll(/^(\S+) (\w+)$/gm)]
      .map(([, name = '', commit = '']) => ({ name, commit }))
      .filter(({ name }) => isCheckpointRef(name));
    // Git leaves out a ref whose file it cannot make sense of.
    const listed = new Set(refs.map(({ name }) => name));
    const skipped = loose.filter((name) => !listed.has(name)).map((file) => ({ file, reason: 'the ref is damaged' }));
    project.store.writeCache(CACHE, key, { refs, skipped });
    return { refs, skipped };
  } catch (error) {
    signal?.throwIfAborted();
    return { refs: [], skipped: [unlisted(error)] };
  }
}

/** For a failure that leaves no checkpoint readable. */
export function unlisted(error: unknown): Skipped {
  return { file: 'the checkpoint refs', reason: describeError(error) };
}
