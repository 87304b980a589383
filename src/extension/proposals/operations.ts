import type { ReviewState } from '../../../webview-ui/review/protocol';
import {
  actOnApproval,
  editProposal as edit,
  proposalList,
  recoverInterrupted,
  rejectProposal as reject,
  reopenProposal as reopen,
  type Approval,
  type Edit,
} from '../../core/app';
import type { OperationContext } from '../engine/context';
import { batchState, proposalState } from './states';

export {
  findImprovements,
  judgeProposal,
  keepProposalInBatch,
  postponeProposals,
  proposeRule,
  requireTargetsSaved,
  reviewedChanges,
} from '../../core/app';
export { proposalRows } from './rows';

export function pendingProposalIds(context: OperationContext): string[] {
  return proposalList(context).pending.map(({ id }) => id);
}

/** Without an id, the batch. */
export function reviewState(context: OperationContext, id: string | undefined): ReviewState {
  return id === undefined ? batchState(context) : proposalState(context, id);
}

export async function carryOutApproval(
  { project }: OperationContext,
  approval: Approval,
): Promise<{ lines: string[]; newSkillIds: string[] }> {
  const { proposals, lines } = await actOnApproval(project, approval);
  const newSkills = proposals.filter(({ category, status }) => category === 'new-skill' && status === 'applied');
  return { lines, newSkillIds: newSkills.map(({ id }) => id) };
}

export function recoverInterruptedChange({ project }: OperationContext): ReturnType<typeof recoverInterrupted> {
  return recoverInterrupted(project);
}

export async function rejectProposal(
  { project }: OperationContext,
  input: { id: string; reason: string },
): Promise<void> {
  await reject(project, input.id, input.reason);
}

export async function reopenProposal({ project }: OperationContext, id: string): Promise<void> {
  await reopen(project, id);
}

export async function editProposal({ project }: OperationContext, input: { id: string; edit: Edit }): Promise<void> {
  await edit(project, input.id, input.edit);
}
