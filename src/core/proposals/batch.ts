import { readSprints } from '../observe';
import type { Project } from '../store';
import { bestFirst, dropped, isPersonal } from './facts';
import type { Proposal } from './proposal';
import { readProposals, saveProposal } from './records';

/** More than a person will read with care in one sitting. */
export const BATCH_SIZE = 10;
export const WAITING = 'batch_full';

/** The sprint whose batch new proposals join. It is named after the last closing, as it has no id until work begins. */
export function currentSprintId(project: Project): string {
  const closed = readSprints(project).findLast((sprint) => sprint.closedAt);
  return closed ? `after-${closed.id}` : 'first';
}

/** What awaits review now, best first. A proposal put off with Later comes back with the next sprint. */
export function pendingProposals(project: Project, all = readProposals(project)): Proposal[] {
  const pending = all.filter((proposal) => proposal.status === 'pending');
  const sprintId = pending.some((proposal) => proposal.postponedIn) ? currentSprintId(project) : '';
  return pending.filter((proposal) => proposal.postponedIn !== sprintId);
}

/**
 * Gives the room in the sprint's batch to the best of Forge's own drafts, and has the rest wait. What was decided in
 * this sprint keeps its place, unless the user `asked` for more. The caller holds the store's lock.
 */
export function fillBatch(project: Project, asked: boolean): void {
  const sprintId = currentSprintId(project);
  const all = readProposals(project).filter((proposal) => proposal.category !== 'connection');
  const competes = (proposal: Proposal): boolean =>
    proposal.status === 'pending'
      ? proposal.author === 'forge' && !proposal.admitted && !isPersonal(proposal)
      : proposal.status === 'dropped' && proposal.reason === WAITING;
  const placed = all.filter(
    (proposal) =>
      !competes(proposal) &&
      (proposal.status === 'pending' || (!asked && proposal.status !== 'dropped' && proposal.sprintId === sprintId)),
  );
  for (const proposal of placed) saveProposal(project, { ...proposal, sprintId });
  const detail = `A batch holds ${BATCH_SIZE} proposals, and others came first. It returns when there is room.`;
  bestFirst(all.filter(competes)).forEach((proposal, rank) => {
    const fits = placed.length + rank < BATCH_SIZE;
    saveProposal(project, { ...(fits ? admitted(proposal) : dropped(proposal, 'batch', WAITING, detail)), sprintId });
  });
}

export function admitted(proposal: Proposal): Proposal {
  const gates = proposal.gates.filter((result) => result.gate !== 'batch');
  return { ...proposal, status: 'pending', reason: null, admitted: true, gates };
}

/** Drops the open proposals for which `whyGone` gives a reason. The caller holds the store's lock. */
export function withdraw(
  project: Project,
  whyGone: (proposal: Proposal) => { code: string; detail: string } | undefined,
): void {
  for (const proposal of readProposals(project)) {
    const isOpen = proposal.status === 'pending' || (proposal.status === 'dropped' && proposal.reason === WAITING);
    const gone = isOpen && whyGone(proposal);
    if (gone) saveProposal(project, dropped(proposal, 'source', gone.code, gone.detail));
  }
}
