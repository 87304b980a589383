import type { BatchState, FileView, ProposalState, Summary, UndoView } from '../../../webview-ui/review/protocol';
import {
  ForgeError,
  InstructionFiles,
  WAITING,
  backtestOf,
  changeOf,
  clip,
  compareText,
  contextCostOf,
  findLesson,
  hunksOf,
  isJudged,
  isQuestion,
  listConversations,
  obstaclesTo,
  pendingProposals,
  planApply,
  planUndo,
  readLessons,
  readProposals,
  readTarget,
  requireProposal,
  scriptsOf,
  targetOf,
  unique,
  type FileChange,
  type Plan,
  type Project,
  type Proposal,
} from '../../core/app';
import type { OperationContext } from '../engine/context';
import { KINDS, describeOrigin, describeStanding } from './wording';

/** Older changes are undone from their own pages, so that the list stays quick to build. */
const UNDOS_LISTED = 10;
const RISKY = 'It recommends something that destroys work or skips a check. Be sure of what it lets agents do.';
const MOVED = 'A file has changed since this was drafted. The diff is against the file as it is now.';

export function batchState({ project, settings }: OperationContext): BatchState {
  const all = readProposals(project);
  const pending = pendingProposals(project, all);
  const { plan, apart } = planBatch(project, pending);
  const files = new InstructionFiles(project);
  const decided = all
    .filter(({ status }) => status === 'applied' || status === 'rejected')
    .sort((left, right) => compareText(right.decidedAt ?? '', left.decidedAt ?? ''));
  return {
    view: 'batch',
    pending: pending.map((proposal) => ({ ...summaryOf(proposal), apart: apart.get(proposal.id) })),
    together: {
      ids: plan.steps.map((step) => step.proposal.id),
      hash: plan.hash,
      files: viewsOf(plan),
      cost: contextCostOf(project, files, plan.files.map(changeOf), settings.contextBudget),
      remarks: unique(plan.files.flatMap(({ path }) => files.remarksOn(path))),
    },
    later: all
      .filter((each) => each.status === 'pending' && !pending.includes(each))
      .map((each) => summaryOf(each, true)),
    history: decided.map((proposal, index) => {
      const { undo, fault } = index < UNDOS_LISTED ? undoOf(project, proposal) : { undo: undefined, fault: [] };
      return { ...summaryOf(proposal), undo, undoObstacle: fault[0] };
    }),
    dropped: all.filter(({ status }) => status === 'dropped').map((proposal) => summaryOf(proposal)),
  };
}

export function proposalState({ project, settings }: OperationContext, id: string): ProposalState {
  const proposal = requireProposal(project, id);
  const { status, category, rule } = proposal;
  const queue = pendingProposals(project).map((each) => each.id);
  const index = queue.indexOf(id);
  const isPending = status === 'pending';
  const plan = planApply(project, isPending ? [proposal] : []);
  const changes = shownChanges(proposal, plan);
  const { undo, fault } = undoOf(project, proposal);
  const obstacles = isPending ? [...plan.refused.values(), ...obstaclesTo(project, proposal)] : fault;
  const moved =
    !rule &&
    changes.some(({ path, before }) => proposal.changes.some((old) => old.path === path && old.before !== before));
  const lesson = proposal.lessonId ? findLesson(readLessons(project), proposal.lessonId) : undefined;
  const files = new InstructionFiles(project);
  const editable = editableOf(project, proposal, plan);
  const hasAnalyst = editable && settings.analyst.provider !== 'off';
  const advice = proposal.gates.filter(({ outcome }) => outcome === 'advice').map(({ detail }) => detail);
  const isMeasured = category !== 'connection' && changes.length > 0;
  // An applied change is already part of what agents load.
  const cost = isMeasured ? contextCostOf(project, files, changes, settings.contextBudget) : undefined;
  return {
    ...summaryOf(proposal, isPending && index < 0),
    view: 'proposal',
    origin: describeOrigin(proposal),
    rationale: proposal.rationale,
    lessonId: lesson?.id,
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
    notes: status === 'applied' ? [] : [...(proposal.notes ?? []), ...files.remarksOn(targetOf(proposal).path)],
    hasScripts: isPending && scriptsOf(project, proposal).tested.length > 0,
    canReopen: isPending ? index < 0 : status === 'rejected' || (status === 'dropped' && proposal.reason === WAITING),
    editable,
    undo,
    backtest: backtestOf(proposal, lesson, listConversations(project)),
    cost: cost && status === 'applied' ? { ...cost, now: Math.max(0, cost.now - cost.added) } : cost,
    analyst: hasAnalyst && isJudged(proposal) ? 'scores' : hasAnalyst && rule && lesson ? 'wording' : undefined,
    place: {
      index: index + 1,
      of: queue.length,
      previous: queue[index - 1],
      next: queue[index + 1] ?? queue.find((other) => other !== id),
    },
  };
}

/** The texts behind a page's diffs. Without an id, those of the batch. */
export function changesShown(project: Project, id: string | undefined): FileChange[] {
  if (id === undefined) return planBatch(project, pendingProposals(project)).plan.files.map(changeOf);
  const proposal = requireProposal(project, id);
  return shownChanges(proposal, planApply(project, proposal.status === 'pending' ? [proposal] : []));
}

/** Apply All takes what needs no thought of its own. The rest are `apart`, each with the reason. */
function planBatch(project: Project, pending: Proposal[]): { plan: Plan; apart: Map<string, string> } {
  const apart = new Map<string, string>();
  for (const proposal of pending) {
    const [reason] = [
      ...(proposal.risky ? ['It concerns a risky fix, so it needs its own approval.'] : []),
      ...(proposal.category === 'connection' ? ["It changes an agent's settings, so it needs its own approval."] : []),
      ...obstaclesTo(project, proposal),
    ];
    if (reason) apart.set(proposal.id, reason);
  }
  const plan = planApply(
    project,
    pending.filter(({ id }) => !apart.has(id)),
  );
  return { plan, apart: new Map([...apart, ...plan.refused]) };
}

function shownChanges(proposal: Proposal, plan: Plan): FileChange[] {
  return plan.files.length > 0
    ? plan.files.map(changeOf)
    : proposal.changes.filter(({ before, after }) => before !== after);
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

function undoOf(project: Project, proposal: Proposal): { undo?: UndoView; fault: string[] } {
  if (proposal.status !== 'applied') return { fault: [] };
  try {
    const plan = planUndo(project, proposal);
    const reverse = plan.files.map(changeOf);
    const exact = proposal.changes.every(
      ({ path, before, after }) =>
        reverse.some((change) => change.path === path && change.before === after && change.after === before) ||
        before === after,
    );
    return { undo: { hash: plan.hash, files: viewsOf(plan), warnings: plan.warnings, exact }, fault: [] };
  } catch (error) {
    if (error instanceof ForgeError) return { fault: [error.message] };
    throw error;
  }
}

function editableOf(project: Project, proposal: Proposal, plan: Plan): ProposalState['editable'] {
  const { status, rule, reason, category, changes } = proposal;
  const isOpen = status === 'pending' || (status === 'dropped' && !/^(?:target_|lesson_)/.test(reason ?? ''));
  if (!isOpen || category === 'deletion') return undefined;
  if (rule) return rule.text === null ? undefined : { rule: rule.text };
  try {
    // Where the change no longer fits the file, the person starts from the file as it is.
    const starts = plan.files.length > 0 ? plan.files.map(changeOf) : changes.map((change) => startOf(project, change));
    const files = starts.flatMap(({ path, before, after }) => (after === null ? [] : [{ path, before, after }]));
    return files.length > 0 ? { files } : undefined;
  } catch (error) {
    if (error instanceof ForgeError) return undefined;
    throw error;
  }
}

function startOf(project: Project, change: FileChange): FileChange {
  const current = readTarget(project, change.path);
  return current === change.before ? change : { ...change, before: current, after: current ?? change.after };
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
