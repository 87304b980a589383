import type { Work } from '../../base';
import type { Clues } from '../../learn';
import { readEpisodes } from '../../observe';
import { pruneArchives, recordMinimalTrajectories } from '../../reflect';
import type { Project } from '../../store';

/** Records the trajectories of episodes that nobody has reflected on, and clears out expired archives. */
export async function afterLearning(project: Project, _clues: Clues[], work: Work): Promise<void> {
  const episodes = readEpisodes(project);
  await recordMinimalTrajectories(project, episodes, work);
  if (episodes[0]) pruneArchives(project, episodes[0].endedAt);
}
