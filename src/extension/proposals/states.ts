import type { BatchState, ProposalState, Summary } from '../../../webview-ui/review/protocol';
import {
  describeKind,
  describeOrigin,
  describeProposalStanding,
  fileViews,
  isJudged,
  proposalView,
  reviewBatch,
  reviewProposal,
  targetOf,
  undoView,
  type Proposal,
} from '../../core/app';
import type { OperationContext } from '../engine/context';

export function batchState(context: OperationContext): BatchState {
  const { all, pending, plan, apart, cost, remarks, decided } = reviewBatch(context, context.settings.contextBudget);
  return {
    view: 'batch',
    pending: pending.map((proposal) => ({ ...summaryOf(proposal), apart: apart.get(proposal.id) })),
    together: {
      ids: plan.parts.map(({ proposal }) => proposal.id),
      hash: plan.hash,
      files: fileViews(plan),
      cost,
      remarks,
    },
    later: all
      .filter((each) => each.status === 'pending' && !pending.includes(each))
      .map((each) => summaryOf(each, true)),
    history: decided.map(({ proposal, undoing }) => ({
      ...summaryOf(proposal),
      undo: undoView(proposal, undoing),
      undoObstacle: undoing.obstacle,
    })),
    dropped: all.filter(({ status }) => status === 'dropped').map((proposal) => summaryOf(proposal)),
  };
}

export function proposalState(context: OperationContext, id: string): ProposalState {
  const { settings } = context;
  const review = reviewProposal(context, { id, budget: settings.contextBudget });
  const { proposal, queue, lessonId, editable, hasScripts, backtest, cost } = review;
  const { isPostponed, ...view } = proposalView(review);
  const index = queue.indexOf(id);
  const hasAnalyst = editable && settings.analyst.provider !== 'off';
  return {
    ...summaryOf(proposal, isPostponed),
    ...view,
    view: 'proposal',
    origin: describeOrigin(review),
    rationale: proposal.rationale,
    lessonId,
    evidence: proposal.evidence,
    gates: proposal.gates,
    steps: proposal.steps.map(({ at, action }) => ({ at, action })),
    hasScripts,
    editable,
    backtest,
    cost,
    analyst: hasAnalyst && isJudged(proposal) ? 'scores' : hasAnalyst && review.canDeepen ? 'wording' : undefined,
    place: {
      index: index + 1,
      of: queue.length,
      previous: queue[index - 1],
      next: review.next,
    },
  };
}

function summaryOf(proposal: Proposal, postponed = false): Summary {
  const { id, title, status } = proposal;
  return {
    id,
    title,
    status,
    kind: describeKind(proposal),
    path: targetOf(proposal).path,
    remark: describeProposalStanding(proposal, postponed),
  };
}
