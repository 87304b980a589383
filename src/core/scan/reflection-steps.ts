import type { Findings } from '../lessons/findings';
import type { Project } from '../project/project';
import type { Work } from '../project/work';

export async function afterLearning(project: Project, findings: Findings[], work: Work): Promise<void> {
  if (project && findings) work.signal?.throwIfAborted();
}
