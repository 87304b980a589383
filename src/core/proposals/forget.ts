import { parseRef } from '../lessons/refs';
import type { Project } from '../project/project';
import { readProposals, saveProposal } from './records';

/** Takes a forgotten conversation's excerpts out of every proposal. Ids stay, so a rejection keeps its force. */
export async function forgetInProposals(project: Project, conversationId: string): Promise<void> {
  await project.store.withLock(() => {
    for (const proposal of readProposals(project)) {
      const evidence = proposal.evidence.filter((each) => {
        const ref = parseRef(each.ref);
        return ref.kind !== 'conversation' || ref.conversationId !== conversationId;
      });
      if (evidence.length < proposal.evidence.length) saveProposal(project, { ...proposal, evidence });
    }
  });
}
