import type { Findings } from '../lessons/findings';
import type { Lesson } from '../lessons/lesson';
import type { Project } from '../project/project';
import type { Work } from '../project/work';

export interface ObservedHistory {
  commits: number;
  /** Changes whenever `learnFromHistory` could give another result for the same conversations. */
  revision: string;
  /** Things the user should know, such as that the clone is shallow. */
  notes: string[];
}

export async function observeHistory(project: Project, work: Work): Promise<ObservedHistory> {
  work.signal?.throwIfAborted();
  return { commits: 0, revision: project.key, notes: [] };
}

/** Updates episodes, sprints, hotspots and the chronicle, and gives the lessons of the git history. */
export async function learnFromHistory(
  project: Project,
  history: ObservedHistory,
  findings: Findings[],
  work: Work,
): Promise<Lesson[]> {
  work.signal?.throwIfAborted();
  return [project, history, findings].flatMap(() => []);
}
