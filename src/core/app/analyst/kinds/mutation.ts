import { requireProposal } from '../../../formats';
import { MUTATION_FORM, MutationKey, checkGuidance, mutationEvidence } from '../../../proposals';
import type { Context } from '../../context';
import { inputsOf } from '../../proposals/inputs';
import { publish } from '../../publish';
import { analyseMutations, recurrencesIn, redraftMutations, refOf, type MutationResult } from '../../skills/mutation';
import type { Kind } from '../kind';
import { consult, whyUnused } from '../send';
import { scoreProposals } from './skill';

/** The guidance against each deviation that recurs in the retrospectives. */
export const MUTATION: Kind<MutationKey> = {
  name: 'mutation',
  form: MUTATION_FORM,
  key: MutationKey,

  gather({ project }, { shown }, room) {
    const fresh = recurrencesIn(project).recurrences.filter((each) => !shown.has(refOf(each)));
    return fresh.length > 0
      ? { ...mutationEvidence(inputsOf(project), fresh, room), shown: fresh.map(refOf) }
      : undefined;
  },

  check: (_context, checking, key) => checkGuidance(checking, key),

  apply: ({ project }) => redraftMutations(project),
};

/** Mutation analysis, in the analyst's words if there is one. The `note` says why those were not used. */
export async function runMutationAnalysis(context: Context): Promise<MutationResult & { note?: string }> {
  const { project, work } = context;
  const consulted = await consult(context, MUTATION);
  const result = await analyseMutations(project, work);
  await scoreProposals(context, result.proposals);
  await publish(project);
  const proposals = result.proposals.map(({ id }) => requireProposal(project, id));
  return { ...result, proposals, note: consulted && whyUnused(consulted) };
}
