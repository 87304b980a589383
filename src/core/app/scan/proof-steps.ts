import type { Work } from '../../base';
import type { Project } from '../../store';

/** Does nothing: `findProposals`, which follows in every scan, drafts the retirements. */
export const proposeRetirements: (project: Project, work: Work) => Promise<void> = async () => undefined;
