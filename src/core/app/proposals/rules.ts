import { ForgeError } from '../../base';
import { isSure, requireLesson, type Lesson } from '../../learn';
import {
  ON_REQUEST,
  acceptedRules,
  ruleRequestOf,
  standingRule,
  type ProposalDraft,
  type RuleRequest,
} from '../../proposals';
import type { Project } from '../../store';
import type { Scorecard } from '../../verify';
import type { Context } from '../context';
import { change } from '../publish';
import { inputsOf } from './inputs';
import { scorecardsFor } from './spent-rules';
import { submitProposals } from './submit';

/** Gives the id of the rule's proposal, which for a lesson may be one that is already applied. */
export function proposeRule(
  { project }: Context,
  request: { lessonId: string } | { rule: string; why: string },
): Promise<string | undefined> {
  const submit = async (rule: RuleRequest): Promise<string | undefined> =>
    (await submitProposals(project, [draftRule(project, rule)]))[0]?.id;
  return change(project, () => {
    if ('rule' in request) return submit({ rule: request.rule, rationale: request.why, author: 'person' });
    const [lesson, inputs] = [requireLesson(project, request.lessonId), inputsOf(project)];
    const existing = standingRule(inputs, lesson, 'pending') ?? standingRule(inputs, lesson, 'applied');
    if (existing) return existing.id;
    if (!isSure(lesson)) throw new ForgeError('refused', 'This lesson is only a candidate. Confirm it first.');
    return submit(ruleRequestOf(lesson, 'person'));
  });
}

export function draftRule(project: Project, request: RuleRequest): ProposalDraft {
  return ON_REQUEST.rule(inputsOf(project), request);
}

export function draftRewording(project: Project, lesson: Lesson, text: string): ProposalDraft {
  return ON_REQUEST.rewording(inputsOf(project), { lesson, text });
}

/** A scorecard for each of the lessons that stands as an approved rule. */
export function readScorecards(project: Project, lessons: readonly Lesson[]): Scorecard[] {
  const inputs = inputsOf(project);
  return scorecardsFor(project, inputs, acceptedRules(inputs.proposals, lessons));
}
