import { existsSync } from 'node:fs';
import type { Inputs } from '../inputs';
import type { Action, Proposal } from '../proposal';

/** The proposals that stand applied in this checkout, in the order in which they were written. */
export function appliedHere({ tree: { root }, proposals }: Inputs): Proposal[] {
  return proposals
    .filter((proposal) => proposal.status === 'applied' && otherCheckoutOf(root, proposal) === undefined)
    .sort((left, right) => orderOf(left) - orderOf(right));
}

/** Snapshots are numbered as they are taken, also within one batch. */
export function orderOf(proposal: Proposal): number {
  return appliedSnapshot(proposal)?.index ?? 0;
}

export function appliedSnapshot({ steps }: Proposal): Action['snapshot'] {
  return steps.findLast((each) => each.action === 'applied')?.snapshot;
}

/** Worktrees share a store, so a proposal may have been applied in another. A folder that is gone was moved here. */
export function otherCheckoutOf(here: string, proposal: Proposal): string | undefined {
  const root = appliedSnapshot(proposal)?.root;
  return root !== undefined && root !== here && existsSync(root) ? root : undefined;
}
