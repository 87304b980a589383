import type { Findings } from '../lessons/findings';
import type { Project } from '../project/project';
import type { Work } from '../project/work';
import { findProposals } from '../proposals/sources/find';

/** The last step of a scan, since the batch is made up from what all the earlier ones drafted. */
export async function draftProposals(project: Project, _findings: Findings[], work: Work): Promise<void> {
  await findProposals(project, work);
}
