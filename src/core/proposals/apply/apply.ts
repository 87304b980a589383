import { ForgeError, describeError } from '../../base';
import type { Project } from '../../store';
import { currentSprintId } from '../batch';
import { writeBatch } from '../batch-files';
import type { Action, Proposal } from '../proposal';
import { requireProposal } from '../records';
import { changeOf, obstaclesTo, planApply, type Plan, type PlannedProposal } from '../review/plan';
import { planUndo } from '../review/plan-undo';
import { afterApplied, afterUndone } from '../skills/lifecycle';
import type { Approval } from './approval';
import { carryOut, recover } from './writer';

export interface Outcome {
  proposals: Proposal[];
  /** What else followed, for the notification. */
  lines: string[];
}

/** Applies or undoes what was approved, wholly or not at all, provided that it is still exactly what was shown. */
export async function actOnApproval(project: Project, approval: Approval): Promise<Outcome> {
  await recoverInterrupted(project);
  const proposals = await project.store.withLock(() => {
    const plan = planFor(project, approval);
    if (plan.hash !== approval.shownHash) throw changedSinceShown();
    const settle = approval.direction === 'apply' ? applied : undone;
    return carryOut(project, plan, (step, snapshot) => settle(project, step, snapshot));
  });
  return followUp(project, proposals);
}

/** Rolls back a change that a crash cut short, or completes its records when every file had been written. */
export async function recoverInterrupted(project: Project): Promise<'rolled-back' | 'completed' | undefined> {
  const completed = await project.store.withLock(() => recover(project));
  if (!completed) return undefined;
  await followUp(project, completed);
  return completed.length > 0 ? 'completed' : 'rolled-back';
}

function planFor(project: Project, { direction, proposalIds }: Approval): Plan {
  const proposals = proposalIds.map((id) => requireProposal(project, id));
  const [first] = proposals;
  const expected = direction === 'apply' ? 'pending' : 'applied';
  if (!first || proposals.some((proposal) => proposal.status !== expected)) throw changedSinceShown();
  if (direction === 'undo') return planUndo(project, first);
  const [obstacle] = proposals.flatMap((proposal) => obstaclesTo(project, proposal));
  if (obstacle) throw new ForgeError('refused', obstacle);
  const plan = planApply(project, proposals);
  if (plan.refused.size > 0) throw changedSinceShown();
  return plan;
}

function changedSinceShown(): ForgeError {
  return new ForgeError(
    'changed_since_shown',
    'Nothing was written, because a file or the proposal changed after it was shown. Read it again as it is now.',
  );
}

function applied(project: Project, { proposal, files }: PlannedProposal, snapshot: Action['snapshot']): Proposal {
  const at = project.now().toISOString();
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
    sprintId: currentSprintId(project),
    steps: [...proposal.steps, { at, action: 'applied', snapshot }],
  };
}

/** An undone proposal can be approved again or rejected. A connection is simply drafted anew when it is wanted. */
function undone(project: Project, { proposal }: PlannedProposal, snapshot: Action['snapshot']): Proposal {
  const at = project.now().toISOString();
  const steps = [...proposal.steps, { at, action: 'undone' as const, snapshot }];
  if (proposal.category === 'connection')
    return { ...proposal, steps, status: 'rejected', reason: 'Undone.', decidedAt: at };
  return { ...proposal, steps, status: 'pending', admitted: true, decidedAt: undefined };
}

/** The files are written by now, so a failure here is told and undoes nothing. */
async function followUp(project: Project, proposals: Proposal[]): Promise<Outcome> {
  const lines: string[] = [];
  for (const proposal of proposals) {
    try {
      if (proposal.status === 'applied') lines.push(...(await afterApplied(project, proposal)));
      else await afterUndone(project, proposal);
    } catch (error) {
      lines.push(`The skill records could not be updated: ${describeError(error)}`);
    }
  }
  await project.store.withLock(() => writeBatch(project));
  return { proposals, lines };
}
