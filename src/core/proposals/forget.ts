import { parseRef } from '../learn';
import type { Store } from '../store';
import { isUntouched } from './facts';
import { readProposals, recordName, saveProposal } from './records';

/** Every scan drafts these again, under the same id, for as long as something else supports them. */
const REDRAFTED = ['lesson', 'gap'];

/**
 * Takes a forgotten conversation's excerpts out of every proposal. One that a person has dealt with keeps its id, so a
 * rejection keeps its force. A mere draft goes whole, since its wording may come from that conversation too.
 */
export function forgetEvidence(store: Store, conversationId: string): void {
  for (const proposal of readProposals({ store })) {
    const evidence = proposal.evidence.filter((each) => {
      const ref = parseRef(each.ref);
      return ref.kind !== 'conversation' || ref.conversationId !== conversationId;
    });
    if (evidence.length === proposal.evidence.length) continue;
    const { status, source } = proposal;
    const isDraft = status === 'dropped' || (status === 'pending' && REDRAFTED.includes(source));
    if (isDraft && isUntouched(proposal)) store.remove(recordName(proposal.id));
    else saveProposal({ store }, { ...proposal, evidence });
  }
}
