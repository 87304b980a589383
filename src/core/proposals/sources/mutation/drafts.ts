import * as z from 'zod';
import type { Analyst } from '../../../analyst';
import { count, inlineText, jaccard, oneLine, splitSpans, terms } from '../../../base';
import { weakensSafety } from '../../../guidance';
import { DEVIATION_MEANINGS, type Retrospective } from '../../../reflect';
import { changedLines } from '../../diffs';
import { targetOf } from '../../facts';
import type { Inputs } from '../../inputs';
import { ProposalDraft, type Proposal } from '../../proposal';
import { draftRuleLine } from '../../rules';
import { draftSkillUpdate } from '../../skills/drafts';
import type { Recurrence } from './patterns';

const SHOWN = 5;
const SAME_WORDS = 0.5;

const Refined = z.object({
  guidance: z.string().trim().min(10).max(300),
  quotation: z.string().describe('The words of the retrospectives that best support the guidance.'),
});

/** The draft for a recurrence. It only ever adds text, so no check that a skill makes can be lost. */
export async function draftMutation(
  inputs: Inputs,
  { recurrence, analyst }: { recurrence: Recurrence; analyst?: Analyst },
): Promise<ProposalDraft> {
  const { type, skill, supporting, confidence } = recurrence;
  const { guidance, note } = analyst
    ? await refine(analyst, recurrence)
    : { guidance: recurrence.guidance, note: undefined };
  const origin = `${type} in ${count(supporting.length, 'retrospective')}`;
  const inferred = supporting.filter((each) => each.inferred).length;
  const rationale = `${DEVIATION_MEANINGS[type]} in ${count(supporting.length, 'episode')}${skill ? ` that used ${skill.name}` : ''}.`;
  const draft = skill
    ? draftSkillUpdate(inputs, {
        skill: skill.path,
        addition: `- ${inlineText(guidance)}`,
        capability: `Guard against ${type.replaceAll('-', ' ')}`,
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
      ...(note ? [note] : []),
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

function topicOf({ type, skill }: Recurrence): string {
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
        excerpt: describe(each),
        label: 'Retrospective',
      })),
    frictions: retrospectives.map(({ name, episodeId }) => ({ id: name, episodeId: episodeId ?? name })),
  };
}

function describe({ task, deviation, wentWrong, lesson }: Retrospective): string {
  return [task, deviation || wentWrong[0], lesson].filter(Boolean).join('\n');
}

async function refine(analyst: Analyst, recurrence: Recurrence): Promise<{ guidance: string; note?: string }> {
  const { type, skill, supporting, guidance } = recurrence;
  const answer = await analyst.ask({
    purpose: 'mutation analysis',
    instructions:
      `These retrospectives share one deviation: ${type}. Reword the draft as one imperative line that would have ` +
      'prevented most of them, for an agent that has not seen them. Put commands and paths in backticks, spelled ' +
      'as in the evidence. Never tell the agent to skip or weaken a check.',
    evidence: [
      `Draft: ${guidance}`,
      ...(skill ? [`For the skill ${skill.name}: ${skill.description}`] : []),
      ...supporting.slice(-20).map(describe),
    ].join('\n\n'),
    schema: Refined,
    quotations: (refined) => [
      refined.quotation,
      ...splitSpans(oneLine(refined.guidance)).flatMap((span) => (span.code ? span.text : [])),
    ],
  });
  if (!answer.ok) return { guidance, note: answer.note };
  return weakensSafety(answer.value.guidance)
    ? { guidance, note: "The analyst's wording would have weakened a check, so the rule-based wording stands." }
    : { guidance: oneLine(answer.value.guidance) };
}
