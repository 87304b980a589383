import { ForgeError, compareText, unique } from '../../base';
import { readProposals, requireProposal } from '../../formats';
import { findLesson, isAnswerable } from '../../learn';
import {
  awaitingReview,
  backtestOf,
  bestFirst,
  changeOf,
  contextCostOf,
  editableOf,
  isErrand,
  isPersonal,
  obstaclesTo,
  planApply,
  planBatch,
  planUndo,
  scriptsOf,
  shownChanges,
  targetOf,
  type Backtest,
  type ContextCost,
  type Editable,
  type FileChange,
  type Inputs,
  type Plan,
  type Proposal,
} from '../../proposals';
import type { Project } from '../../store';
import type { Context } from '../context';
import { inputsOf } from './inputs';
import { currentSprintId } from './submit';

/** Older changes are undone from their own pages, so that the list stays quick to build. */
const UNDOS_LISTED = 10;

/** Every proposal, and those of them that await review, best first. */
export interface ProposalList {
  all: Proposal[];
  pending: Proposal[];
}

/** How an applied proposal would be taken back, or why it cannot be. */
export interface Undoing {
  plan?: ReturnType<typeof planUndo>;
  obstacle?: string;
}

export interface BatchReview extends ProposalList, ReturnType<typeof planBatch> {
  cost: ContextCost;
  /** On who would read the changed files. */
  remarks: string[];
  /** Newest first. */
  decided: { proposal: Proposal; undoing: Undoing }[];
}

export interface ProposalReview {
  proposal: Proposal;
  /** The ids of all that await review. */
  queue: string[];
  /** The one to go on with: the next in rank, or at the end the first that was passed over. */
  next?: string;
  plan: Plan;
  changes: FileChange[];
  /** Why it cannot be approved or, once it is applied, undone. */
  obstacles: string[];
  undoing: Undoing;
  lessonId?: string;
  /** When its lesson last came up. The stored rationale names no day, since that depends on the reader's time zone. */
  lastSeen?: string;
  /** A model's answer about its lesson would reword it. */
  canDeepen: boolean;
  /** What the person may edit. */
  editable?: Editable;
  remarks: string[];
  hasScripts: boolean;
  backtest?: Backtest;
  cost?: ContextCost;
}

export function proposalList({ project }: Pick<Context, 'project'>): ProposalList {
  const all = readProposals(project);
  return { all, pending: awaitingReview(all, all.some((each) => each.postponedIn) ? currentSprintId(project) : '') };
}

export function pendingProposals(project: Project): Proposal[] {
  return proposalList({ project }).pending;
}

/** `budget` is the tokens that agents may be given at the start, here and below. */
export function reviewBatch({ project }: Context, budget: number): BatchReview {
  const [inputs, { all, pending }] = [inputsOf(project), proposalList({ project })];
  const { plan, apart } = planBatch(inputs, pending);
  return {
    ...{ all, pending, plan, apart },
    cost: contextCostOf(inputs, plan.files.map(changeOf), budget),
    remarks: unique(plan.parts.flatMap(({ proposal }) => remarksOn(inputs, proposal))),
    decided: all
      .filter(({ status }) => status === 'applied' || status === 'rejected')
      .sort((left, right) => compareText(right.decidedAt ?? '', left.decidedAt ?? ''))
      .map((proposal, index) => ({
        proposal,
        undoing: index < UNDOS_LISTED ? undoingOf(inputs, proposal) : {},
      })),
  };
}

/** Without a `budget`, the one that the last scan had. */
export function reviewProposal({ project }: Context, { id, budget }: { id: string; budget?: number }): ProposalReview {
  const [inputs, proposal] = [inputsOf(project), requireProposal(project, id)];
  const isPending = proposal.status === 'pending';
  const plan = planApply(inputs, isPending ? [proposal] : []);
  const changes = shownChanges(proposal, plan);
  const undoing = undoingOf(inputs, proposal);
  const lesson = proposal.lessonId ? findLesson(inputs.lessons, proposal.lessonId) : undefined;
  const isMeasured = proposal.category !== 'connection' && changes.length > 0;
  const cost = isMeasured ? contextCostOf(inputs, changes, budget ?? inputs.budget) : undefined;
  const { all, pending } = proposalList({ project });
  const ranked = bestFirst(all);
  const later = ranked.slice(ranked.findIndex((each) => each.id === id) + 1).find((each) => pending.includes(each));
  return {
    ...{ proposal, plan, changes, undoing },
    queue: pending.map((each) => each.id),
    next: !isPending && isErrand(proposal) ? undefined : (later ?? pending.find((each) => each.id !== id))?.id,
    obstacles: isPending
      ? [...plan.refused.values(), ...obstaclesTo(inputs, proposal)]
      : [undoing.obstacle ?? []].flat(),
    lessonId: lesson?.id,
    lastSeen: lesson?.source === 'manual' ? undefined : lesson?.lastSeen,
    canDeepen:
      isPending &&
      !isPersonal(proposal) &&
      proposal.source === 'lesson' &&
      lesson !== undefined &&
      isAnswerable(lesson),
    editable: editableOf(project.root, proposal, plan),
    remarks: proposal.status === 'applied' ? [] : remarksOn(inputs, proposal),
    hasScripts: isPending && scriptsOf(project.root, proposal).tested.length > 0,
    backtest: backtestOf(proposal, lesson, inputs.conversations),
    // An applied change is already part of what agents load.
    cost: cost && proposal.status === 'applied' ? { ...cost, now: Math.max(0, cost.now - cost.added) } : cost,
  };
}

/** The texts behind a page's diffs. Without an id, those of the batch. */
export function reviewedChanges({ project }: Context, id: string | undefined): FileChange[] {
  const inputs = inputsOf(project);
  if (id === undefined) return planBatch(inputs, pendingProposals(project)).plan.files.map(changeOf);
  const proposal = requireProposal(project, id);
  return shownChanges(proposal, planApply(inputs, proposal.status === 'pending' ? [proposal] : []));
}

function remarksOn({ instructions }: Inputs, proposal: Proposal): string[] {
  const isMending = /^(?:repair|drift|move|placeholder)$/.test(proposal.category) || proposal.rule?.text === null;
  return instructions.remarksOn(targetOf(proposal).path, !isMending);
}

function undoingOf(inputs: Inputs, proposal: Proposal): Undoing {
  try {
    return proposal.status === 'applied' ? { plan: planUndo(inputs, proposal) } : {};
  } catch (error) {
    if (error instanceof ForgeError) return { obstacle: error.message };
    throw error;
  }
}
