import { ForgeError } from '../../base';
import { sprintIdAfter } from '../batch';
import type { Inputs } from '../inputs';
import type { Action, Proposal } from '../proposal';
import { obstaclesTo } from '../review/obstacles';
import { changeOf, planApply, type Plan, type PlannedProposal } from '../review/plan';
import { planUndo } from '../review/plan-undo';
import type { Approval } from './approval';

/** A plan that a person approved, and what each of its proposals becomes once the files are written. */
export interface Approved {
  plan: Plan;
  settle(part: PlannedProposal, snapshot: Action['snapshot']): Proposal;
}

/** Throws unless the plan is still exactly what was shown. `proposals` are those that the approval names. */
export function requireApproved(inputs: Inputs, approval: Approval, proposals: Proposal[]): Approved {
  const plan = planFor(inputs, approval, proposals);
  if (plan.hash !== approval.shownHash) throw changedSinceShown();
  const settle = approval.direction === 'apply' ? applied : undone;
  return { plan, settle: (part, snapshot) => settle(inputs, part, snapshot) };
}

function planFor(inputs: Inputs, { direction }: Approval, proposals: Proposal[]): Plan {
  const [first] = proposals;
  const expected = direction === 'apply' ? 'pending' : 'applied';
  if (!first || proposals.some((proposal) => proposal.status !== expected)) throw changedSinceShown();
  if (direction === 'undo') return planUndo(inputs, first);
  const [obstacle] = proposals.flatMap((proposal) => obstaclesTo(inputs, proposal));
  if (obstacle) throw new ForgeError('refused', obstacle);
  const plan = planApply(inputs, proposals);
  if (plan.refused.size > 0) throw changedSinceShown();
  return plan;
}

function changedSinceShown(): ForgeError {
  return new ForgeError(
    'changed_since_shown',
    'Nothing was written, because a file or the proposal changed after it was shown. Read it again as it is now.',
  );
}

function applied(inputs: Inputs, { proposal, files }: PlannedProposal, snapshot: Action['snapshot']): Proposal {
  const at = inputs.now;
  // A file that needed no change stays listed, since the first change names the target.
  const changes = proposal.changes.map((change) => {
    const file = files.find(({ path }) => path === change.path);
    return file ? { ...changeOf(file), executable: change.executable } : { ...change, before: change.after };
  });
  return {
    ...proposal,
    changes,
    status: 'applied',
    decidedAt: at,
    postponedIn: undefined,
    sprintId: sprintIdAfter(inputs.sprints),
    steps: [...proposal.steps, { at, action: 'applied', snapshot }],
  };
}

/** An undone proposal can be approved again or rejected. A connection is simply drafted anew when it is wanted. */
function undone(inputs: Inputs, { proposal }: PlannedProposal, snapshot: Action['snapshot']): Proposal {
  const at = inputs.now;
  const steps = [...proposal.steps, { at, action: 'undone' as const, snapshot }];
  if (proposal.category === 'connection')
    return { ...proposal, steps, status: 'rejected', reason: 'Undone.', decidedAt: at };
  return { ...proposal, steps, status: 'pending', admitted: true, decidedAt: undefined };
}
