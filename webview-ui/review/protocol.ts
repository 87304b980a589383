import * as z from 'zod';
import type {
  Action,
  Backtest,
  ContextCost,
  Evidence,
  FileView,
  GateResult,
  Proposal,
  ProposalView,
  UndoView,
} from '../../src/core/app';

const id = z.string();
/** The hash lets the host refuse an approval of anything but what the page was showing. */
const shownHash = z.string();

export const FromReview = z.discriminatedUnion('type', [
  z.object({ type: z.literal('approve'), ids: z.array(id).min(1), shownHash }),
  z.object({ type: z.literal('undo'), id, shownHash }),
  z.object({ type: z.literal('reject'), id, reason: z.string() }),
  z.object({ type: z.literal('later'), ids: z.array(id) }),
  z.object({ type: z.literal('reopen'), id }),
  z.object({
    type: z.literal('edit'),
    id,
    edit: z.union([
      z.object({ rule: z.string() }),
      z.object({ files: z.array(z.object({ path: z.string(), before: z.string().nullable(), after: z.string() })) }),
    ]),
  }),
  z.object({ type: z.literal('score'), id }),
  z.object({ type: z.literal('deepen'), lessonId: id }),
  z.object({ type: z.literal('test-scripts'), id }),
  z.object({ type: z.literal('open-diff') }),
  /** Closes the review, and goes on to the overview. */
  z.object({ type: z.literal('done') }),
  /** Without an id, the batch. */
  z.object({ type: z.literal('show'), id: id.optional() }),
]);
export type FromReview = z.infer<typeof FromReview>;

/** A proposal in a list. */
export interface Summary {
  id: string;
  title: string;
  kind: string;
  path: string;
  status: Proposal['status'];
  /** What stands behind it, or what became of it. */
  remark: string;
  /** Why Apply All leaves it out. */
  apart?: string;
  undo?: UndoView;
  /** What is in the way of Undo, and what to do about it. */
  undoObstacle?: string;
}

export interface BatchState {
  view: 'batch';
  pending: Summary[];
  /** What Apply All would do. */
  together: { ids: string[]; hash: string; files: FileView[]; cost: ContextCost; remarks: string[] };
  later: Summary[];
  history: Summary[];
  dropped: Summary[];
}

export interface ProposalState extends Summary, Omit<ProposalView, 'isPostponed'> {
  view: 'proposal';
  origin: string;
  rationale: string;
  lessonId?: string;
  evidence: Evidence[];
  gates: GateResult[];
  steps: Pick<Action, 'at' | 'action'>[];
  hasScripts: boolean;
  editable?: { rule: string } | { files: { path: string; before: string | null; after: string }[] };
  backtest?: Backtest;
  cost?: ContextCost;
  /** What the chosen analyst could be asked about. */
  analyst?: 'wording' | 'scores';
  /** Its place among the pending proposals, counted from one; zero when it is not among them. */
  place: { index: number; of: number; previous?: string; next?: string };
}

export type ReviewState = BatchState | ProposalState;
