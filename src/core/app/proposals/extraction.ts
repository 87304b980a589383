import { posix } from 'node:path';
import { codeBlock, day, inlineCode, inlineText, plainText, renderFrontMatter, shortHash, slug } from '../../base';
import { readStep } from '../../guidance';
import { describeSupport, isHandover, type Lesson } from '../../learn';
import { readEpisodes } from '../../observe';
import {
  EXTENSIONS,
  NEW_SKILLS,
  draftNewSkill,
  draftSkillUpdate,
  extractionStatuses,
  readProposals,
  submitProposals,
  type Proposal,
  type ProposalDraft,
} from '../../proposals';
import type { Account, Candidate, Reflected } from '../../reflect';
import type { Project } from '../../store';
import { updatePatterns } from '../reflections/patterns';

/**
 * Queues a warranted pattern for review and writes its markdown file. When a scan has already proposed the same
 * workflow, the file points to that proposal instead of making a second. Gives nothing when a gate drops it.
 */
export async function proposeExtraction(
  project: Project,
  candidate: Candidate,
  review: Account,
  retrospective: string,
): Promise<Reflected['proposal']> {
  const { lesson } = candidate;
  if (!candidate.warranted || !lesson) return undefined;
  const standing = readProposals(project).find((other) => other.status !== 'dropped' && covers(other, candidate));
  const [proposal] = standing ? [standing] : await submitProposals(project, [draftOf(project, candidate, lesson)]);
  if (!proposal || proposal.status === 'dropped') return undefined;

  const folder = proposal.op === 'insert_skill' ? NEW_SKILLS : EXTENSIONS;
  const name = `${folder}/${day(review.endedAt)}-${slug(candidate.name, 40) || 'pattern'}-${shortHash(candidate.name).slice(0, 4)}.md`;
  const written = await project.store.withLock(() => {
    // Another reflection may have got here first, and nobody needs telling twice.
    if ((extractionStatuses(project).get(candidate.name)?.status ?? 'none') !== 'none') return false;
    if (!project.store.exists(name))
      project.store.writeText(name, renderProposal(candidate, lesson, proposal, retrospective));
    updatePatterns(project);
    return true;
  });
  return written && proposal.status === 'pending'
    ? { id: proposal.id, title: proposal.title, file: project.store.path(name) }
    : undefined;
}

/** Whether a proposal already gives the skill this fix, or makes a skill of most of these steps. */
function covers({ category, changes: [target] }: Proposal, { skill, lesson, steps }: Candidate): boolean {
  const text = target?.after ?? '';
  if (skill) return target?.path === skill.path && lesson !== undefined && text.includes(inlineText(lesson.rule));
  const subjects = steps.flatMap((step) => readStep(step).subjects).filter((subject) => !isHandover(subject));
  return category === 'new-skill' && subjects.filter((subject) => text.includes(subject)).length * 2 > subjects.length;
}

function draftOf(project: Project, { skill, steps, summary }: Candidate, lesson: Lesson): ProposalDraft {
  const episodes = new Map(readEpisodes(project).map(({ conversationId, id }) => [conversationId, id]));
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
    return draftSkillUpdate(project, {
      ...common,
      topic,
      skill: skill.path,
      addition: `- ${inlineText(summary)}`,
      capability: 'Known pitfall',
    });
  }
  const purpose = plainText(lesson.title);
  return draftNewSkill(project, {
    ...common,
    lessonId: lesson.id,
    name: slug(purpose, 40),
    purpose,
    steps,
    phrases: lesson.phrases ?? [],
  });
}

function confidenceOf({ occurrences }: Lesson): 'low' | 'medium' | 'high' {
  return occurrences >= 4 ? 'high' : occurrences >= 2 ? 'medium' : 'low';
}

function renderProposal(candidate: Candidate, lesson: Lesson, proposal: Proposal, retrospective: string): string {
  const { name, summary, steps, triggers } = candidate;
  const target = proposal.changes[0]?.path ?? '';
  const skill = candidate.skill?.name ?? posix.basename(posix.dirname(target));
  const shared = {
    source_retrospective: posix.basename(retrospective, '.md'),
    confidence: confidenceOf(lesson),
    pattern: name,
    proposal: proposal.id,
  };
  const shape = steps.map((step, index) => `${index + 1}. ${inlineCode(step)}`).join('\n');
  const evidence = [
    `Seen in ${describeSupport(lesson)}. Triggers: ${triggers.join(', ') || 'none'}.\n`,
    ...lesson.evidence.map(({ timestamp, ref }) => `- ${day(timestamp)}: ${inlineCode(ref)}`),
  ].join('\n');
  const body = (sections: Record<string, string>): string =>
    `\n# ${inlineText(proposal.title)}\n${Object.entries(sections)
      .map(([heading, text]) => `\n## ${heading}\n\n${text}\n`)
      .join('')}`;
  if (proposal.op !== 'insert_skill') {
    return renderFrontMatter(
      { type: 'extend-existing', status: 'proposed', source: 'extraction', target_skill: skill, ...shared },
      body({
        'Target Skill': inlineCode(target),
        'Current Coverage':
          steps.length > 0
            ? 'It does this job, but lacks some of the steps.'
            : `It was in use when this happened: ${inlineText(lesson.title)}`,
        'Proposed Addition': codeBlock(shape || summary, 'markdown'),
        Evidence: evidence,
        'Expected Impact': 'Agents that follow the skill no longer have to work this out again.',
      }),
    );
  }
  const parameters = [...new Set(steps.join(' ').match(/\{\w+\}/g))];
  return renderFrontMatter(
    { type: 'new-skill', status: 'proposed', proposed_name: skill, trigger_description: plainText(name), ...shared },
    body({
      'Workflow Shape': shape,
      'Trigger Conditions': [
        inlineText(name),
        ...(lesson.phrases ?? []).map((phrase) => `The user says “${inlineText(phrase)}”`),
      ]
        .map((line) => `- ${line}`)
        .join('\n'),
      'Expected Inputs and Outputs': `Inputs: ${parameters.map(inlineCode).join(', ') || 'the working tree'}. Output: every step has succeeded.`,
      'Existing Skill Overlap': 'No skill that Forge can see does the same job.',
      Evidence: evidence,
      Recommendation: `Review proposal ${inlineCode(proposal.id)} with Forge: Review Proposals. Nothing is written to the project until you approve it.`,
    }),
  );
}
