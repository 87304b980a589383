import { problemOf } from '../../base';
import type { Worktree } from '../../guidance';
import type { Withdrawal } from '../batch';
import { isPersonal } from '../facts';
import type { Inputs } from '../inputs';
import type { Proposal, ProposalDraft } from '../proposal';

type Drafts = ProposalDraft[] | ProposalDraft | undefined;

/** What every source is: given plain data, it returns drafts. It reads no store and writes nothing. */
export type Drafter<Request = void> = (inputs: Inputs, request: Request) => Drafts | Promise<Drafts>;

/** A source that runs in every scan. */
export interface ScanSource {
  draft: Drafter;
  /** Asked of every open proposal once the drafts are in. `isRedrafted` says that one of them led to it again. */
  whyGone?(proposal: Proposal, inputs: Inputs, isRedrafted: boolean): Withdrawal | undefined;
}

/** For a source that drafts all that it has to say every time, so that what it does not draft again is out of date. */
export function unlessRedrafted(name: string, detail: string): ScanSource['whyGone'] {
  return (proposal, _inputs, isRedrafted) => {
    const isOwn = proposal.source === name && proposal.topic.startsWith(`${name}:`) && proposal.author === 'forge';
    return isOwn && !isPersonal(proposal) && !isRedrafted ? { code: 'out_of_date', detail } : undefined;
  };
}

/** A skill takes far longer to review than a rule, so only this many of each kind wait at once, unasked. */
const MAX_WAITING = 2;

/** Drafts on a topic that is already known only bring evidence. New ones are let in while there is room. */
export function fewest(drafts: ProposalDraft[], known: readonly Proposal[]): ProposalDraft[] {
  const standingOf = (draft: ProposalDraft): Proposal | undefined => known.find(({ topic }) => topic === draft.topic);
  let room = MAX_WAITING - drafts.filter((draft) => standingOf(draft)?.status === 'pending').length;
  return drafts.filter((draft) => standingOf(draft) !== undefined || (room -= 1) >= 0);
}

/** A reflection can draft from a lesson too, under a topic of its own. */
export function isDraftedElsewhere({ lessonId, category, topic }: ProposalDraft, known: readonly Proposal[]): boolean {
  const isSame = (other: Proposal): boolean =>
    other.lessonId === lessonId && other.category === category && other.topic !== topic && other.status !== 'dropped';
  return lessonId !== undefined && known.some(isSame);
}

/** One file that cannot be read must not cost the others their proposals. */
export function attempt(tree: Worktree, file: string, draft: () => ProposalDraft | undefined): ProposalDraft[] {
  try {
    return [draft() ?? []].flat();
  } catch (error) {
    tree.report(problemOf(file, error));
    return [];
  }
}
