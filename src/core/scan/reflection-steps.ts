import type { Findings } from '../lessons/findings';
import { readEpisodes } from '../observe/episodes/store';
import type { Project } from '../project/project';
import type { Work } from '../project/work';
import { pruneArchives } from '../reflect/brain/archive';
import { recordMinimalTrajectories } from '../reflect/capture/minimal';

/** Records the trajectories of episodes that nobody has reflected on, and clears out expired archives. */
export async function afterLearning(project: Project, _findings: Findings[], work: Work): Promise<void> {
  const episodes = readEpisodes(project);
  await recordMinimalTrajectories(project, episodes, work);
  if (episodes[0]) pruneArchives(project, episodes[0].endedAt);
}
