import { posix } from 'node:path';
import * as z from 'zod';
import {
  Text,
  codeBlock,
  day,
  inlineCode,
  inlineText,
  parseHeaded,
  plainText,
  renderFrontMatter,
  shortHash,
  slug,
} from '../../base';
import { describeSupport, type Lesson } from '../../learn';
import { confidenceOf, effectOf, type Proposal } from '../../proposals';
import type { Candidate, SkillWorthy } from '../../reflect';
import type { Project } from '../../store';
import { readProposals } from '../queue/records';

const NEW_SKILLS = 'forge/skill-proposals';
const EXTENSIONS = 'forge/mutation-proposals';

type Standing = Pick<SkillWorthy, 'status' | 'path'>;

const Header = z.object({ pattern: Text.optional(), proposal: Text.optional() });

/** For each pattern that led to a proposal, where that now stands in review. */
export function extractionStatuses({ store }: Pick<Project, 'store'>): Map<string, Standing> {
  const links = [NEW_SKILLS, EXTENSIONS]
    .flatMap((folder) => store.list(folder, '.md'))
    .flatMap((path) => {
      const read = (): z.infer<typeof Header> | undefined => {
        // A mutation analysis shares the folder, and has no front matter.
        const text = store.readText(path) ?? '';
        return text.startsWith('---') ? parseHeaded(text, Header, store.path(path)).header : undefined;
      };
      const { pattern, proposal } = store.tolerate(path, read) ?? {};
      return pattern && proposal ? { pattern, proposal, path } : [];
    });
  const proposals = links.length > 0 ? readProposals({ store }) : [];
  return new Map<string, Standing>(
    links.map(({ pattern, proposal, path }) => {
      const status = proposals.find(({ id }) => id === proposal)?.status;
      if (status === 'pending') return [pattern, { status: 'proposed', path }];
      return [pattern, { status: status === 'applied' ? 'accepted' : status === 'rejected' ? 'rejected' : 'none' }];
    }),
  );
}

export function extractionName({ name }: Candidate, proposal: Proposal, endedAt: string): string {
  const folder = effectOf(proposal) === 'add' ? NEW_SKILLS : EXTENSIONS;
  return `${folder}/${day(endedAt)}-${slug(name, 40) || 'pattern'}-${shortHash(name).slice(0, 4)}.md`;
}

export function renderExtraction(
  candidate: Candidate,
  lesson: Lesson,
  proposal: Proposal,
  retrospective: string,
): string {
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
  if (effectOf(proposal) !== 'add') {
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
      Recommendation: `Review proposal ${inlineCode(proposal.id)} with Forge: Review Proposals, or \`forge-reflect review\`. Nothing is written to the project until you approve it.`,
    }),
  );
}
