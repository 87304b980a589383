import { inlineText, plainText, slug } from '../../base';
import { readStep } from '../../guidance';
import { describeSupport, isHandover, type Lesson } from '../../learn';
import type { Candidate } from '../../reflect';
import type { Inputs } from '../inputs';
import type { Proposal, ProposalDraft } from '../proposal';
import { draftNewSkill, draftSkillUpdate } from '../skills/drafts';

/** The skill, or the addition to one, that a reflection found a pattern to warrant. */
export function draftExtraction(
  inputs: Inputs,
  { skill, steps, summary, lesson }: Candidate & { lesson: Lesson },
): ProposalDraft {
  const episodes = new Map(inputs.episodes.map(({ conversationId, id }) => [conversationId, id]));
  const common = {
    source: 'extraction',
    evidence: lesson.evidence,
    frictions: lesson.sightings.map(({ eventId, conversationId }) => ({
      id: eventId,
      episodeId: episodes.get(conversationId),
    })),
    confidence: confidenceOf(lesson),
    origin: `seen in ${describeSupport(lesson)}`,
  };
  if (skill) {
    const topic = `extraction:${skill.name}:${lesson.id}`;
    return draftSkillUpdate(inputs, {
      ...common,
      topic,
      skill: skill.path,
      addition: `- ${inlineText(summary)}`,
      capability: 'Known pitfall',
    });
  }
  const purpose = plainText(lesson.title);
  return draftNewSkill(inputs, {
    ...common,
    lessonId: lesson.id,
    name: slug(purpose, 40),
    purpose,
    steps,
    phrases: lesson.phrases ?? [],
  });
}

/** Whether a proposal already gives the skill this fix, or makes a skill of most of these steps. */
export function coversPattern({ category, changes: [target] }: Proposal, { skill, lesson, steps }: Candidate): boolean {
  const text = target?.after ?? '';
  if (skill) return target?.path === skill.path && lesson !== undefined && text.includes(inlineText(lesson.rule));
  const subjects = steps.flatMap((step) => readStep(step).subjects).filter((subject) => !isHandover(subject));
  return category === 'new-skill' && subjects.filter((subject) => text.includes(subject)).length * 2 > subjects.length;
}

export function confidenceOf({ occurrences }: Lesson): 'low' | 'medium' | 'high' {
  return occurrences >= 4 ? 'high' : occurrences >= 2 ? 'medium' : 'low';
}
