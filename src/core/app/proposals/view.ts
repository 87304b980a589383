// A proposal as a person is shown it, on the review page and at a terminal alike.
import { clip } from '../../base';
import {
  asCompared,
  changeOf,
  hunksOf,
  isQuestion,
  isWaiting,
  type FileChange,
  type Hunk,
  type Plan,
  type Proposal,
} from '../../proposals';
import type { ProposalReview, Undoing } from './review';

const RISKY = 'It recommends something that destroys work or skips a check. Be sure of what it lets agents do.';
const MOVED = 'A file has changed since this was drafted. The diff is against the file as it is now.';

export interface FileView {
  path: string;
  /** The file that is really written, when `path` is a link or lies below one. */
  linkedTo?: string;
  state: 'new' | 'changed' | 'deleted';
  executable: boolean;
  /** Empty for a binary file. */
  hunks: Hunk[];
}

/** What Undo would do now. */
export interface UndoView {
  hash: string;
  files: FileView[];
  warnings: string[];
  /** Nothing has touched the files since, so it is the applied diff in reverse. */
  exact: boolean;
}

export interface ProposalView {
  files: FileView[];
  /** A queue record's own text, when no change could be made of it. */
  received?: string;
  /** Of what Approve would write. Absent when it cannot be approved. */
  hash?: string;
  /** Why it cannot be approved, or once applied, undone. */
  obstacles: string[];
  warnings: string[];
  notes: string[];
  /** It is pending, and was put off until the next sprint. */
  isPostponed: boolean;
  /** It was rejected, put off or is waiting for room, and can simply be brought back. */
  canReopen: boolean;
  undo?: UndoView;
}

export function proposalView(review: ProposalReview): ProposalView {
  const { proposal, queue, plan, changes, obstacles } = review;
  const { id, status, rule } = proposal;
  const isPending = status === 'pending';
  const isPostponed = isPending && !queue.includes(id);
  const moved =
    !rule &&
    changes.some(({ path, before }) => proposal.changes.some((old) => old.path === path && old.before !== before));
  const advice = proposal.gates.filter(({ outcome }) => outcome === 'advice').map(({ detail }) => detail);
  return {
    files: plan.files.length > 0 ? fileViews(plan) : changes.map((change) => fileView(change, change.path)),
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
    isPostponed,
    canReopen: isPostponed || status === 'rejected' || isWaiting(proposal),
    undo: undoView(proposal, review.undoing),
  };
}

export function undoView(proposal: Proposal, { plan }: Undoing): UndoView | undefined {
  if (!plan) return undefined;
  const reverse = plan.files.map(changeOf);
  const exact = proposal.changes.every(
    ({ path, before, after }) =>
      reverse.some((change) => change.path === path && change.before === after && change.after === before) ||
      before === after,
  );
  return { hash: plan.hash, files: fileViews(plan), warnings: plan.warnings, exact };
}

export function fileViews(plan: Plan): FileView[] {
  return plan.files.map((file) => fileView(changeOf(file), file.real));
}

function fileView(change: FileChange, real: string): FileView {
  const { path, before, after } = change;
  return {
    path,
    linkedTo: real === path ? undefined : real,
    state: before === null ? 'new' : after === null ? 'deleted' : 'changed',
    executable: change.executable === true,
    // Only a deletion may hide its content: whatever is written must have been shown.
    hunks: after === null && before?.includes('\0') ? [] : hunksOf(asCompared(change)),
  };
}
