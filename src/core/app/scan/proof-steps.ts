import type { Work } from '../../base';
import { readLessons } from '../../learn';
import { submitProposals } from '../../proposals';
import type { Project } from '../../store';
import { draftRetirements } from '../../verify';

/** Proposes to retire the rules that their scorecards no longer support. */
export async function proposeRetirements(project: Project, work: Work): Promise<void> {
  const drafts = draftRetirements(project, readLessons(project));
  if (drafts.length > 0) await submitProposals(project, drafts, work);
}
