import type { BatchState, FileView, ProposalState, Summary, UndoView } from '../../../webview-ui/review/protocol';
import {
  changeOf,
  clip,
  hunksOf,
  isJudged,
  isQuestion,
  isWaiting,
  reviewBatch,
  reviewProposal,
  targetOf,
  type FileChange,
  type Plan,
  type Proposal,
  type Undoing,
} from '../../core/app';
import type { OperationContext } from '../engine/context';
import { KINDS, describeOrigin, describeStanding } from './wording';

const RISKY = 'It recommends something that destroys work or skips a check. Be sure of what it lets agents do.';
const MOVED = 'A file has changed since this was drafted. The diff is against the file as it is now.';

export function batchState(context: OperationContext): BatchState {
  const { all, pending, plan, apart, cost, remarks, decided } = reviewBatch(context, context.settings.contextBudget);
  return {
    view: 'batch',
    pending: pending.map((proposal) => ({ ...summaryOf(proposal), apart: apart.get(proposal.id) })),
    together: {
      ids: plan.parts.map(({ proposal }) => proposal.id),
      hash: plan.hash,
      files: viewsOf(plan),
      cost,
      remarks,
    },
    later: all
      .filter((each) => each.status === 'pending' && !pending.includes(each))
      .map((each) => summaryOf(each, true)),
    history: decided.map(({ proposal, undoing }) => ({
      ...summaryOf(proposal),
      undo: undoViewOf(proposal, undoing),
      undoObstacle: undoing.obstacle,
    })),
    dropped: all.filter(({ status }) => status === 'dropped').map((proposal) => summaryOf(proposal)),
  };
}

export function proposalState(context: OperationContext, id: string): ProposalState {
  const { settings } = context;
  const review = reviewProposal(context, { id, budget: settings.contextBudget });
  const { proposal, queue, plan, changes, obstacles, lessonId, editable, hasScripts, backtest, cost } = review;
  const { status, rule } = proposal;
  const index = queue.indexOf(id);
  const isPending = status === 'pending';
  const moved =
    !rule &&
    changes.some(({ path, before }) => proposal.changes.some((old) => old.path === path && old.before !== before));
  const hasAnalyst = editable && settings.analyst.provider !== 'off';
  const advice = proposal.gates.filter(({ outcome }) => outcome === 'advice').map(({ detail }) => detail);
  return {
    ...summaryOf(proposal, isPending && index < 0),
    view: 'proposal',
    origin: describeOrigin(proposal),
    rationale: proposal.rationale,
    lessonId,
    evidence: proposal.evidence,
    gates: proposal.gates,
    steps: proposal.steps.map(({ at, action }) => ({ at, action })),
    files: plan.files.length > 0 ? viewsOf(plan) : changes.map((change) => viewOf(change, change.path)),
    received: proposal.queued?.fault && clip(proposal.queued.diffBody, 20_000),
    hash: isPending && obstacles.length === 0 ? plan.hash : undefined,
    obstacles: isQuestion(proposal) ? [] : obstacles,
    warnings: isPending
      ? [
          ...(isQuestion(proposal) ? obstacles : []),
          ...(proposal.risky ? [RISKY] : []),
          ...(moved ? [MOVED] : []),
          ...advice.filter((each) => !obstacles.join().includes(each)),
        ]
      : [],
    notes: status === 'applied' ? [] : [...(proposal.notes ?? []), ...review.remarks],
    hasScripts,
    canReopen: isPending ? index < 0 : status === 'rejected' || isWaiting(proposal),
    editable,
    undo: undoViewOf(proposal, review.undoing),
    backtest,
    cost,
    analyst: hasAnalyst && isJudged(proposal) ? 'scores' : hasAnalyst && review.canDeepen ? 'wording' : undefined,
    place: {
      index: index + 1,
      of: queue.length,
      previous: queue[index - 1],
      next: queue[index + 1] ?? queue.find((other) => other !== id),
    },
  };
}

function summaryOf(proposal: Proposal, postponed = false): Summary {
  const { id, title, status, category } = proposal;
  return {
    id,
    title,
    status,
    kind: KINDS[category].name,
    path: targetOf(proposal).path,
    remark: describeStanding(proposal, postponed),
  };
}

function undoViewOf(proposal: Proposal, { plan }: Undoing): UndoView | undefined {
  if (!plan) return undefined;
  const reverse = plan.files.map(changeOf);
  const exact = proposal.changes.every(
    ({ path, before, after }) =>
      reverse.some((change) => change.path === path && change.before === after && change.after === before) ||
      before === after,
  );
  return { hash: plan.hash, files: viewsOf(plan), warnings: plan.warnings, exact };
}

function viewsOf(plan: Plan): FileView[] {
  return plan.files.map((file) => viewOf(changeOf(file), file.real));
}

function viewOf(change: FileChange, real: string): FileView {
  const { path, before, after } = change;
  return {
    path,
    linkedTo: real === path ? undefined : real,
    state: before === null ? 'new' : after === null ? 'deleted' : 'changed',
    executable: change.executable === true,
    // Only a deletion may hide its content: whatever is written must have been shown.
    hunks: after === null && before?.includes('\0') ? [] : hunksOf(change),
  };
}
