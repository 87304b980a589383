import { compareText } from '../base';
import type { Sprint } from '../observe';
import { bestFirst, dropped, isPersonal, isRepair, isUntouched } from './facts';
import type { Proposal } from './proposal';

/** More than a person will read with care in one sitting. */
export const BATCH_SIZE = 10;
const WAITING = 'batch_full';

export const MAX_DROPPED = 200;

/** Why a source no longer stands by a proposal. */
export interface Withdrawal {
  code: string;
  detail: string;
}

/** The sprint whose batch new proposals join. It is named after the last closing, as it has no id until work begins. */
export function sprintIdAfter(sprints: readonly Sprint[]): string {
  const closed = sprints.findLast((sprint) => sprint.closedAt);
  return closed ? `after-${closed.id}` : 'first';
}

/** What awaits review now. A proposal put off with Later comes back with the next sprint. */
export function awaitingReview(all: readonly Proposal[], sprintId: string): Proposal[] {
  return all.filter(({ status, postponedIn }) => status === 'pending' && postponedIn !== sprintId);
}

export function isWaiting({ status, reason }: Proposal): boolean {
  return status === 'dropped' && reason === WAITING;
}

/**
 * Gives the room in the sprint's batch to the best of Forge's own drafts, and has the rest wait. A repair never waits. What was decided in
 * this sprint keeps its place, unless the user `asked` for more. Gives the proposals as they are to be.
 */
export function fillBatch(proposals: readonly Proposal[], sprintId: string, asked: boolean): Proposal[] {
  const all = proposals.filter((proposal) => proposal.category !== 'connection');
  const competes = (proposal: Proposal): boolean =>
    proposal.status === 'pending'
      ? proposal.author === 'forge' && !proposal.admitted && !isPersonal(proposal)
      : isWaiting(proposal);
  const placed = all.filter(
    (proposal) =>
      !competes(proposal) &&
      (proposal.status === 'pending' || (!asked && proposal.status !== 'dropped' && proposal.sprintId === sprintId)),
  );

  const detail = `A batch holds ${BATCH_SIZE} proposals, and others came first. It returns when there is room.`;
  const ranked = bestFirst(all.filter(competes)).map((proposal, rank) =>
    placed.length + rank < BATCH_SIZE || isRepair(proposal)
      ? admitted(proposal)
      : dropped(proposal, 'batch', WAITING, detail),
  );
  return [...placed, ...ranked].map((proposal) => ({ ...proposal, sprintId }));
}

export function admitted(proposal: Proposal): Proposal {
  const gates = proposal.gates.filter((result) => result.gate !== 'batch');
  return { ...proposal, status: 'pending', reason: null, admitted: true, gates };
}

/** The open proposals for which `whyGone` gives a reason, as dropped. */
export function withdrawn(
  all: readonly Proposal[],
  whyGone: (proposal: Proposal) => Withdrawal | undefined,
): Proposal[] {
  return all.flatMap((proposal) => {
    const gone = (proposal.status === 'pending' || isWaiting(proposal)) && whyGone(proposal);
    return gone ? dropped(proposal, 'source', gone.code, gone.detail) : [];
  });
}

/** Forge's own dropped drafts beyond the newest. One that was just `redrafted` would only be made again. */
export function surplusDrafts(all: readonly Proposal[], redrafted: ReadonlySet<string>): Proposal[] {
  return all
    .filter((each) => each.status === 'dropped' && !isWaiting(each) && isUntouched(each) && !redrafted.has(each.id))
    .sort((left, right) => compareText(right.createdAt, left.createdAt))
    .slice(MAX_DROPPED);
}
