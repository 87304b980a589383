import { ForgeError } from '../../base';
import { logQualityVerdict, requireProposal, saveProposal } from '../../formats';
import {
  admitted,
  edited,
  regated,
  rejected,
  reopened,
  sprintIdAfter,
  type Edit,
  type Inputs,
  type Proposal,
} from '../../proposals';
import type { Project } from '../../store';
import type { Context } from '../context';
import { change } from '../publish';
import { inputsOf } from './inputs';
import { currentSprintId, updateBatch } from './submit';

export function rejectProposal(project: Project, id: string, reason: string): Promise<Proposal> {
  return change(project, () =>
    decide(project, id, ['pending'], (proposal, { now }) => rejected(proposal, reason, now)),
  );
}

/** Later: the proposals stay pending, and leave the badge and the batch until the next sprint. */
export function postponeProposals({ project }: Context, ids: string[]): Promise<void> {
  return change(project, () => {
    const postponedIn = currentSprintId(project);
    for (const id of ids) decide(project, id, ['pending'], (proposal) => ({ ...admitted(proposal), postponedIn }));
  });
}

export function reopenProposal(project: Project, id: string): Promise<Proposal> {
  return change(project, () =>
    decide(project, id, ['pending', 'rejected', 'dropped'], (proposal, { now }) => reopened(proposal, now)),
  );
}

export function editProposal(project: Project, id: string, edit: Edit): Promise<Proposal> {
  return change(project, () =>
    decide(project, id, ['pending', 'dropped'], (proposal, inputs) => edited(inputs, proposal, edit)),
  );
}

/** A proposal that a person has opened is not displaced by a better one at the next scan. No view shows that. */
export async function keepProposalInBatch({ project }: Context, id: string): Promise<void> {
  const needsPlace = (proposal: Proposal): boolean => proposal.status === 'pending' && !proposal.admitted;
  if (!project.trusted || project.store.readOnlyReason || !needsPlace(requireProposal(project, id))) return;
  await project.store.withLock(() => {
    const proposal = requireProposal(project, id);
    if (needsPlace(proposal)) saveProposal(project, admitted(proposal));
  });
}

/** Gives an open proposal a model's scores, or with none the rules' again. Either can drop or restore it. */
export function rescoreProposal(project: Project, id: string, judged: Proposal['judged']): void {
  decide(project, id, ['pending', 'dropped'], (proposal, inputs) => regated(inputs, { ...proposal, judged }));
}

function decide(
  project: Project,
  id: string,
  from: Proposal['status'][],
  decided: (proposal: Proposal, inputs: Inputs) => Proposal,
): Proposal {
  const proposal = requireProposal(project, id);
  if (!from.includes(proposal.status)) throw new ForgeError('refused', `This proposal is already ${proposal.status}.`);
  const inputs = inputsOf(project);
  const saved = saveProposal(project, { ...decided(proposal, inputs), sprintId: sprintIdAfter(inputs.sprints) });
  logQualityVerdict(project.store, inputs.now, saved, proposal);
  updateBatch(project);
  return saved;
}
