import type { ReviewState } from '../../../webview-ui/review/protocol';
import {
  ForgeError,
  actOnApproval,
  admitted,
  draftRule,
  editProposal as edit,
  findProposals,
  isSure,
  judgeProposal as judge,
  pendingProposals,
  postponeProposal,
  rationaleOf,
  recoverInterrupted,
  rejectProposal as reject,
  reopenProposal as reopen,
  requireLesson,
  requireProposal,
  requireSaved,
  saveProposal,
  standingRule,
  submitProposals,
  suggestWording,
  type Analyst,
  type Approval,
  type Edit,
  type FileChange,
  type Proposal,
} from '../../core/app';
import { analystFor } from '../analyst/provider';
import type { OperationContext } from '../engine/context';
import type { Row } from '../shell/row';
import { rowsOf } from './rows';
import { batchState, changesShown, proposalState } from './states';

export function proposalRows({ project }: OperationContext): Row[] {
  return rowsOf(project);
}

export function pendingProposalIds({ project }: OperationContext): string[] {
  return pendingProposals(project).map(({ id }) => id);
}

/** Without an id, the batch. */
export function reviewState(context: OperationContext, id: string | undefined): ReviewState {
  return id === undefined ? batchState(context) : proposalState(context, id);
}

export function reviewedChanges({ project }: OperationContext, id: string | undefined): FileChange[] {
  return changesShown(project, id);
}

export function requireTargetsSaved(
  { project }: OperationContext,
  { ids, unsaved }: { ids: readonly string[]; unsaved: string[] },
): void {
  const proposals = ids.map((id) => requireProposal(project, id));
  requireSaved(project, proposals, unsaved);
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

/** A proposal that a person has opened is not displaced by a better one at the next scan. */
export async function keepProposalInBatch({ project }: OperationContext, id: string): Promise<void> {
  const needsPlace = (proposal: Proposal): boolean => proposal.status === 'pending' && !proposal.admitted;
  if (!project.trusted || project.store.readOnlyReason || !needsPlace(requireProposal(project, id))) return;
  await project.store.withLock(() => {
    const proposal = requireProposal(project, id);
    if (needsPlace(proposal)) saveProposal(project, admitted(proposal));
  });
}

export async function rejectProposal(
  { project }: OperationContext,
  input: { id: string; reason: string },
): Promise<void> {
  await reject(project, input.id, input.reason);
}

export async function postponeProposals({ project }: OperationContext, ids: string[]): Promise<void> {
  for (const id of ids) await postponeProposal(project, id);
}

export async function reopenProposal({ project }: OperationContext, id: string): Promise<void> {
  await reopen(project, id);
}

export async function editProposal({ project }: OperationContext, input: { id: string; edit: Edit }): Promise<void> {
  await edit(project, input.id, input.edit);
}

export async function judgeProposal(context: OperationContext, id: string): Promise<void> {
  await judge(context.project, id, requireAnalyst(context));
}

export function suggestRuleWording(context: OperationContext, id: string): Promise<string> {
  return suggestWording(context.project, id, requireAnalyst(context));
}

/** Gives the id of the rule's proposal, which for a lesson may be one that is already applied. */
export async function proposeRule(
  { project }: OperationContext,
  request: { lessonId: string } | { rule: string; why: string },
): Promise<string | undefined> {
  if ('rule' in request) {
    const draft = draftRule(project, { rule: request.rule, rationale: request.why, author: 'person' });
    return (await submitProposals(project, [draft]))[0]?.id;
  }
  const lesson = requireLesson(project, request.lessonId);
  const existing = standingRule(project, lesson, 'pending') ?? standingRule(project, lesson, 'applied');
  if (existing) return existing.id;
  if (!isSure(lesson)) throw new ForgeError('refused', 'This lesson is only a candidate. Confirm it first.');
  const draft = draftRule(project, { rule: lesson.rule, rationale: rationaleOf(lesson), author: 'person', lesson });
  return (await submitProposals(project, [draft]))[0]?.id;
}

/** Gives the numbers of proposals that await review, and of those that are new. */
export async function findImprovements(context: OperationContext): Promise<{ pending: number; fresh: number }> {
  const { project, work } = context;
  const earlier = new Set(pendingProposalIds(context));
  await findProposals(project, { ...work, asked: true, analyst: analystFor(context) });
  const pending = pendingProposalIds(context);
  return { pending: pending.length, fresh: pending.filter((id) => !earlier.has(id)).length };
}

function requireAnalyst(context: OperationContext): Analyst {
  const analyst = analystFor(context);
  if (!analyst) throw new ForgeError('refused', 'No analyst is chosen. Run "Forge: Choose Analyst" first.');
  return analyst;
}
