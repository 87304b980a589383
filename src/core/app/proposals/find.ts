import type { Work } from '../../base';
import { markDrained, readProposals, readUndrained, recordName } from '../../formats';
import {
  IN_A_SCAN,
  fillBatch,
  findFacts,
  placeholdersIn,
  surplusDrafts,
  type Inputs,
  type Proposal,
  type ProposalDraft,
  type ScanSource,
} from '../../proposals';
import type { Project } from '../../store';
import { SKILL, scoreProposals } from '../analyst/kinds/skill';
import { consult } from '../analyst/send';
import type { Context } from '../context';
import { publish } from '../publish';
import { recordSkillWarnings, reviseGapsAndGoals } from '../skills/revise';
import { inputsOf } from './inputs';
import { queueOf } from './queue';
import { pendingProposals } from './review';
import { admitDrafts, currentSprintId, followLessons, saveProposals, updateBatch, withdrawFor } from './submit';

const FACTS = 'proposals/project-facts.json';

/**
 * Runs every source of a scan, and makes up the sprint's batch from their drafts and from what others have submitted.
 * `asked` means that the user wants more than the batch already gave. The caller publishes.
 */
export async function findProposals(
  project: Project,
  { asked = false, ...options }: Work & { asked?: boolean },
): Promise<void> {
  const { store, root } = project;
  const inputs = inputsOf(project);
  const first = await findSkillProposals(project, options, inputs);

  inputs.proposals = readProposals(project);
  inputs.facts = await findFacts(
    inputs.tree,
    inputs.guidance.flatMap(({ text }) => placeholdersIn(text)),
  );
  if (inputs.facts.size > 0)
    store.writeIfChanged(FACTS, `${JSON.stringify(Object.fromEntries(inputs.facts), null, 2)}\n`);
  const files = readUndrained(store, root);
  inputs.queue = await queueOf(project, files);
  const drafts = await draftWith(IN_A_SCAN.second, inputs, options);

  await store.withLock(() => {
    const redrafted = idsOf([...first, ...admitDrafts(project, drafts)]);
    markDrained(store, root, files);
    followLessons(project, inputs.lessons);
    withdrawFor(project, IN_A_SCAN.second, inputs, redrafted);
    saveProposals(project, fillBatch(readProposals(project), currentSprintId(project), asked));
    for (const { id } of surplusDrafts(readProposals(project), redrafted)) store.remove(recordName(id));
    updateBatch(project);
  });
}

/** The first round of {@link findProposals}, after the gaps and the validation goals are brought up to date. */
export async function findSkillProposals(
  project: Project,
  options: Work = {},
  inputs = inputsOf(project),
): Promise<Proposal[]> {
  await reviseGapsAndGoals(project, inputs);
  await recordSkillWarnings(project, inputs);
  const drafts = await draftWith(IN_A_SCAN.first, inputs, options);
  return project.store.withLock(() => {
    const proposals = admitDrafts(project, drafts);
    withdrawFor(project, IN_A_SCAN.first, inputs, idsOf(proposals));
    return proposals;
  });
}

/** Gives the numbers of proposals that await review, and of those that are new. */
export async function findImprovements(context: Context): Promise<{ pending: number; fresh: number }> {
  const { project, work } = context;
  const earlier = idsOf(pendingProposals(project));
  await findProposals(project, { ...work, asked: true });
  await consult(context, SKILL);
  await scoreProposals(context, readProposals(project));
  const pending = pendingProposals(project);
  await publish(project);
  return { pending: pending.length, fresh: pending.filter(({ id }) => !earlier.has(id)).length };
}

async function draftWith(sources: readonly ScanSource[], inputs: Inputs, options: Work): Promise<ProposalDraft[]> {
  const drafts: ProposalDraft[] = [];
  for (const source of sources) drafts.push(...[(await source.draft(inputs)) ?? []].flat());
  options.signal?.throwIfAborted();
  return drafts;
}

function idsOf(proposals: readonly Proposal[]): Set<string> {
  return new Set(proposals.map(({ id }) => id));
}
