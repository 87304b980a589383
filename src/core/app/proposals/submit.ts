// The parts that use cases are made of. None of them publishes.
import { logQualityVerdict, readProposals, recordName, saveProposal, writeBatch } from '../../formats';
import type { Lesson } from '../../learn';
import { readSprints } from '../../observe';
import {
  admit,
  changedWithLessons,
  normalised,
  sprintIdAfter,
  withdrawn,
  withoutConversation,
  type Inputs,
  type Proposal,
  type ProposalDraft,
  type ScanSource,
  type Withdrawal,
} from '../../proposals';
import type { Project } from '../../store';
import { inputsOf } from './inputs';

/**
 * Stores drafts and runs the gates on them. Gives each draft's proposal: pending, dropped, or the applied or rejected
 * one that already settled its topic.
 */
export async function submitProposals(project: Project, drafts: ProposalDraft[]): Promise<Proposal[]> {
  if (drafts.length === 0) return [];
  return project.store.withLock(() => {
    const proposals = admitDrafts(project, drafts);
    updateBatch(project);
    return proposals;
  });
}

/** The caller holds the write lock, here and below. */
export function admitDrafts(project: Project, drafts: ProposalDraft[]): Proposal[] {
  const inputs = inputsOf(project);
  const known = new Map(inputs.proposals.map((proposal) => [proposal.id, proposal]));
  const results = drafts.map((draft) => {
    const result = admit(normalised(draft), inputs, (id) => project.store.exists(recordName(id)));
    const earlier = known.get(result.id);
    const sprintId = earlier?.status === result.status ? result.sprintId : sprintIdAfter(inputs.sprints);
    const proposal = saveProposal(project, { ...result, sprintId });
    logQualityVerdict(project.store, inputs.now, proposal, earlier);
    inputs.proposals = [...known.set(proposal.id, proposal).values()];
    return proposal;
  });
  return results.map((proposal) => known.get(proposal.id) ?? proposal);
}

export function updateBatch(project: Project): void {
  writeBatch(project.store, readProposals(project), currentSprintId(project), project.now().toISOString());
}

/** Withdraws the proposals whose lessons are closed or in doubt, and brings back those whose lessons no longer are. */
export function followLessons(project: Project, lessons: readonly Lesson[]): void {
  saveProposals(project, changedWithLessons(inputsOf(project), lessons));
}

/** Withdraws what the sources no longer stand by. `redrafted` holds the ids to which their latest drafts led. */
export function withdrawFor(
  project: Project,
  sources: readonly ScanSource[],
  inputs: Inputs,
  redrafted?: ReadonlySet<string>,
): void {
  const whyGone = (proposal: Proposal): Withdrawal | undefined =>
    sources.map((source) => source.whyGone?.(proposal, inputs, redrafted?.has(proposal.id) ?? false)).find(Boolean);
  saveProposals(project, withdrawn(readProposals(project), whyGone));
}

export function saveProposals(project: Project, proposals: readonly Proposal[]): void {
  for (const proposal of proposals) saveProposal(project, proposal);
}

export function currentSprintId(project: Project): string {
  return sprintIdAfter(readSprints(project));
}

export function forgetInProposals(project: Project, conversationId: string): Promise<void> {
  return project.store.withLock(() => {
    for (const proposal of readProposals(project)) {
      const left = withoutConversation(proposal, conversationId);
      if (!left) project.store.remove(recordName(proposal.id));
      else if (left !== proposal) saveProposal(project, left);
    }
  });
}
