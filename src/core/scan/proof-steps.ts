import { readLessons } from '../lessons/catalogue';
import type { Project } from '../project/project';
import type { Work } from '../project/work';
import { draftRetirements } from '../proof/scorecards';
import { submitProposals } from '../proposals/pipeline';

/** Proposes to retire the rules that their scorecards no longer support. */
export async function proposeRetirements(project: Project, work: Work): Promise<void> {
  const drafts = draftRetirements(project, readLessons(project));
  if (drafts.length > 0) await submitProposals(project, drafts, work);
}
