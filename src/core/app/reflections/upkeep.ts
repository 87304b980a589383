import type { Work } from '../../base';
import { ARCHIVES, pruneArchives } from '../../formats';
import { readEpisodes } from '../../observe';
import type { Project } from '../../store';
import { captureConfig, recordMinimalTrajectories } from './capture';

/** The part of a scan that records the trajectories of episodes which nobody has reflected on, and clears out expired archives. */
export async function keepUpReflections(project: Project, work: Work): Promise<void> {
  // Most projects have neither, and are spared reading their episodes.
  if (!captureConfig(project) && !project.store.exists(ARCHIVES)) return;
  const episodes = readEpisodes(project);
  await recordMinimalTrajectories(project, episodes, work);
  if (episodes[0]) pruneArchives(project.store, episodes[0].endedAt);
}
