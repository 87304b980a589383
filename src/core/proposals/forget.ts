import { parseRef } from '../learn';
import { isUntouched } from './facts';
import type { Proposal } from './proposal';

/** Every scan drafts these again, under the same id, for as long as something else supports them. */
const REDRAFTED = ['lesson', 'gap'];

/**
 * The proposal without a forgotten conversation's excerpts. One that a person has dealt with keeps its id, so a
 * rejection keeps its force. A mere draft goes whole, as null, since its wording may come from that conversation too.
 */
export function withoutConversation(proposal: Proposal, conversationId: string): Proposal | null {
  const evidence = proposal.evidence.filter((each) => {
    const ref = parseRef(each.ref);
    return ref.kind !== 'conversation' || ref.conversationId !== conversationId;
  });
  // A skill's text may quote any of its job's conversations, of which the evidence shows a few.
  const mayQuote = proposal.gapId && proposal.frictions.some(({ episodeId }) => episodeId === conversationId);
  if (evidence.length === proposal.evidence.length && !mayQuote) return proposal;
  const { status, source } = proposal;
  const isDraft = status === 'dropped' || (status === 'pending' && REDRAFTED.includes(source));
  return isDraft && isUntouched(proposal) ? null : { ...proposal, evidence };
}
