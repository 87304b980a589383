import { parseRef } from '../learn';
import type { Project } from '../store';
import type { Proposal } from './proposal';
import { readProposals, recordName, saveProposal } from './records';

/** Every scan drafts these again, under the same id, for as long as something else supports them. */
const REDRAFTED = ['lesson', 'gap'];

/**
 * Takes a forgotten conversation's excerpts out of every proposal. One that a person has dealt with keeps its id, so a
 * rejection keeps its force. A mere draft goes whole, since its wording may come from that conversation too.
 */
export async function forgetInProposals(project: Project, conversationId: string): Promise<void> {
  await project.store.withLock(() => {
    for (const proposal of readProposals(project)) {
      const evidence = proposal.evidence.filter((each) => {
        const ref = parseRef(each.ref);
        return ref.kind !== 'conversation' || ref.conversationId !== conversationId;
      });
      if (evidence.length === proposal.evidence.length) continue;
      if (isMereDraft(proposal)) project.store.remove(recordName(proposal.id));
      else saveProposal(project, { ...proposal, evidence });
    }
  });
}

function isMereDraft({ author, steps, postponedIn, status, source }: Proposal): boolean {
  if (author !== 'forge' || steps.length > 0 || postponedIn) return false;
  return status === 'dropped' || (status === 'pending' && REDRAFTED.includes(source));
}
