import { inlineText } from '../../base';
import { describeSupport, type Lesson } from '../../learn';
import type { Candidate } from '../../reflect';
import type { Inputs } from '../inputs';
import type { Proposal, ProposalDraft } from '../proposal';
import { draftSkillUpdate } from '../skills/drafts';

/** The fix that a reflection found a skill to lack. A job gets no draft here, since its skill comes from its gap. */
export function draftExtraction(
  inputs: Inputs,
  { skill, summary, lesson }: Candidate & { lesson: Lesson },
): ProposalDraft | undefined {
  const episodes = new Map(inputs.episodes.map(({ conversationId, id }) => [conversationId, id]));
  return (
    skill &&
    draftSkillUpdate(inputs, {
      source: 'extraction',
      evidence: lesson.evidence,
      frictions: lesson.sightings.map(({ eventId, conversationId }) => ({
        id: eventId,
        episodeId: episodes.get(conversationId),
      })),
      confidence: confidenceOf(lesson),
      origin: `seen in ${describeSupport(lesson)}`,
      topic: `extraction:${skill.name}:${lesson.id}`,
      skill: skill.path,
      addition: `- ${inlineText(summary)}`,
      capability: 'Known pitfall',
    })
  );
}

/** Whether a proposal already gives the skill this fix, or is the skill of this job. */
export function coversPattern(
  { gapId, changes: [target] }: Proposal,
  { skill, lesson }: Candidate,
  { gaps }: Inputs,
): boolean {
  if (!lesson) return false;
  if (skill) return target?.path === skill.path && (target.after ?? '').includes(inlineText(lesson.rule));
  return gaps.some(({ id, mined_from }) => id === gapId && mined_from === lesson.id);
}

export function confidenceOf({ occurrences }: Lesson): 'low' | 'medium' | 'high' {
  return occurrences >= 4 ? 'high' : occurrences >= 2 ? 'medium' : 'low';
}
