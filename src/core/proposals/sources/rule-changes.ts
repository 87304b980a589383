import { join } from 'node:path';
import { ForgeError } from '../../base';
import type { Lesson } from '../../learn';
import { targetOf } from '../facts';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { acceptedRules, draftRuleChange } from '../rules';
import { attempt, type ScanSource } from './source';

/** Takes out the approved rules that were disproved or have been idle. */
export const RETIREMENTS: ScanSource = {
  draft: ({ tree, spentRules }) =>
    spentRules.flatMap(({ proposal, why }) => {
      const drafts = attempt(tree, join(tree.root, targetOf(proposal).path), () =>
        draftRuleChange(tree.root, proposal, null),
      );
      return drafts.map((draft) => ({ ...draft, rationale: why }));
    }),
};

/** A person's new words for a lesson's approved rule. */
export function draftNewWording(
  { tree, proposals }: Inputs,
  { lesson, text }: { lesson: Lesson; text: string },
): ProposalDraft {
  const [rule] = acceptedRules(proposals, [lesson]);
  const draft = rule && draftRuleChange(tree.root, rule.proposal, text);
  if (!draft) throw new ForgeError('not_found', 'The rule is no longer in its file as it was approved. Edit it there.');
  return { ...draft, author: 'person' };
}
