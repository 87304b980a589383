import { count, inlineText, jaccard, terms } from '../../../base';
import { DEVIATION_MEANINGS, type Retrospective } from '../../../reflect';
import { changedLines } from '../../diffs';
import { targetOf } from '../../facts';
import type { Inputs } from '../../inputs';
import { ProposalDraft, type Proposal } from '../../proposal';
import { draftRuleLine } from '../../rules';
import { draftSkillUpdate } from '../../skills/drafts';
import type { Recurrence } from './patterns';
import { rewriteOf, type TargetLine } from './rewrite';

const SHOWN = 5;
const SAME_WORDS = 0.5;

/** The draft for a recurrence. It adds a line, unless a checked answer named one to replace and that one is still there. */
export function draftMutation(
  inputs: Inputs,
  { recurrence, answered }: { recurrence: Recurrence; answered?: { guidance: string; replaces?: TargetLine } },
): ProposalDraft {
  const { type, skill, supporting, confidence } = recurrence;
  const guidance = answered?.guidance ?? recurrence.guidance;
  const origin = `${type} in ${count(supporting.length, 'retrospective')}`;
  const inferred = supporting.filter((each) => each.inferred).length;
  const rationale = `${DEVIATION_MEANINGS[type]} in ${count(supporting.length, 'episode')}${skill ? ` that used ${skill.name}` : ''}.`;
  const against = type.replaceAll('-', ' ');
  const rewrite = answered?.replaces && rewriteOf(inputs, answered.replaces, guidance);
  // A reworded line is no new capability, so the skill keeps its level.
  const draft = rewrite
    ? {
        ...(skill ? { category: 'skill-update' as const } : { category: 'rule' as const, rule: rewrite.rule }),
        author: 'forge' as const,
        title: `Reword a line of ${skill?.name ?? rewrite.change.path} against ${against}`,
        rationale,
        changes: [rewrite.change],
      }
    : skill
      ? draftSkillUpdate(inputs, {
          skill: skill.path,
          addition: `- ${inlineText(guidance)}`,
          capability: `Guard against ${against}`,
          origin,
          rationale,
          evidence: [],
        })
      : draftRuleLine(inputs, { rule: guidance, rationale, author: 'forge' });
  return {
    ...draft,
    ...citing(supporting),
    source: 'mutation',
    topic: topicOf(recurrence),
    confidence,
    notes: [
      ...(answered ? [`A model worded this line${rewrite ? ', and chose the one that it replaces' : ''}.`] : []),
      ...(inferred > 0 ? [`No person confirmed ${inferred} of these retrospectives.`] : []),
    ],
  };
}

/** A proposal from another source that already says what the recurrence would. */
export function findSameProposal(recurrence: Recurrence, known: readonly Proposal[]): Proposal | undefined {
  const wanted = terms(recurrence.guidance);
  const says = (proposal: Proposal): boolean =>
    changedLines(targetOf(proposal)).added.some((line) => jaccard(wanted, terms(line)) >= SAME_WORDS);
  return known.find(
    (proposal) =>
      (proposal.status === 'pending' || proposal.status === 'applied') &&
      proposal.topic !== topicOf(recurrence) &&
      ((recurrence.lessonId !== undefined && proposal.lessonId === recurrence.lessonId) || says(proposal)),
  );
}

/** An existing proposal as a draft that brings it the evidence of some retrospectives. */
export function withEvidenceOf(proposal: Proposal, retrospectives: readonly Retrospective[]): ProposalDraft {
  const { evidence, frictions } = citing(retrospectives);
  return {
    ...ProposalDraft.parse(proposal),
    evidence: [...proposal.evidence, ...evidence],
    frictions: [...proposal.frictions, ...frictions],
  };
}

export function topicOf({ type, skill }: Recurrence): string {
  return `mutation:${skill?.name ?? 'rules'}:${type}`;
}

function citing(retrospectives: readonly Retrospective[]): Pick<ProposalDraft, 'evidence' | 'frictions'> {
  return {
    evidence: retrospectives
      .slice(-SHOWN)
      .reverse()
      .map((each) => ({
        ref: `store:${each.name}`,
        timestamp: each.timestamp,
        excerpt: describeRetrospective(each),
        label: 'Retrospective',
      })),
    frictions: retrospectives.map(({ name, episodeId }) => ({ id: name, episodeId: episodeId ?? name })),
  };
}

export function describeRetrospective({ task, deviation, wentWrong, lesson }: Retrospective): string {
  return [task, deviation || wentWrong[0], lesson].filter(Boolean).join('\n');
}
