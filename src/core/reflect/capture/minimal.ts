import { MalformedFile, checkpoint, type Work } from '../../base';
import type { Episode } from '../../observe';
import type { Project } from '../../store';
import { outcomeOf } from '../account/judge';
import { accountOf } from '../account/read';
import { captureConfig } from '../trajectories';
import { reflectedIds } from '../waiting';
import { readCaptureState, saveCaptureState } from './consent';
import { recordTrajectory } from './record';

/** Gives each of the user's significant episodes since capture began an entry, which a later reflection replaces. */
export async function recordMinimalTrajectories(
  project: Project,
  episodes: readonly Episode[],
  work: Work,
): Promise<void> {
  if (!captureConfig(project)) return;
  const { since, recorded } = readCaptureState(project);
  // Commits are dated to the second.
  const fresh = episodes.filter(
    ({ id, own, significant, endedAt }) =>
      own && significant && endedAt >= since.slice(0, 19) && recorded[id] !== endedAt,
  );
  try {
    for (const episode of fresh.toReversed()) {
      const review = await accountOf(project, episode);
      await project.store.withLock(() => {
        if (!captureConfig(project)) return;
        if (!reflectedIds(project).has(episode.id))
          recordTrajectory(project, review, { outcome: outcomeOf(review), deviationType: 'unknown', tags: [] });
        const state = readCaptureState(project);
        saveCaptureState(project, { ...state, recorded: { ...state.recorded, [episode.id]: episode.endedAt } });
      });
      await checkpoint(work);
    }
  } catch (error) {
    // A broken or slow pattern would fail for every episode, so the first failure ends the step.
    if (!(error instanceof MalformedFile)) throw error;
    project.store.report(error.problem);
  }
}
