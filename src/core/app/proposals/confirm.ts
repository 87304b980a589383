// What follows when a person confirms a lesson. Only the editor calls this: no command line, hook or tool may.
import { ForgeError } from '../../base';
import { verdictsOf, wordingOf } from '../../brief';
import { readProposals, saveProposal } from '../../formats';
import {
  earlierWordings,
  findLesson,
  isAdvisable,
  lacksRule,
  readLessons,
  recordConfirmation,
  recordDecision,
  recordLandmine,
  recordReading,
  recordTakingBack,
  requireLesson,
  type Lesson,
} from '../../learn';
import {
  draftRuleChange,
  hasHome,
  isEdited,
  ruleRequestOf,
  ruleText,
  standingRule,
  targetOf,
  type Proposal,
} from '../../proposals';
import type { Project } from '../../store';
import type { Context } from '../context';
import { change } from '../publish';
import { editProposal } from './decide';
import { inputsOf } from './inputs';
import { draftRule } from './rules';
import { submitProposals } from './submit';

interface Confirmation {
  lesson: Lesson;
  /** Absent when the line belongs in no file. It is an applied one when the file already holds the line. */
  proposal?: Proposal;
}

export interface Confirmed extends Confirmation {
  /** Agents may not be told the line yet. */
  isHeldBack: boolean;
}

/** The line to start from. For a lesson without a rule, that is what the person wrote for it before, if anything. */
export function lineToConfirm(
  { project }: Context,
  lessonId: string,
): { title: string; line: string; needsLine: boolean } {
  const lesson = requireLesson(project, lessonId);
  const needsLine = lacksRule(lesson);
  return {
    title: lesson.title,
    line: needsLine ? (earlierWordings(project, lesson)[0] ?? '') : lesson.rule,
    needsLine,
  };
}

/** Makes a lesson sure, in the words that the person `typed` if they did, and proposes its line. */
export async function confirmLine(
  { project }: Context,
  { id, typed }: { id: string; typed?: string },
): Promise<Confirmed> {
  const result = await confirm(project, id, typed);
  const { withheld, untold } = wordingOf(result.lesson, verdictsOf(readProposals(project)));
  return { ...result, isHeldBack: withheld || untold !== undefined };
}

/** Leaves a lesson to its evidence again. Gives the approved rule that stays in its file, if there is one. */
export function takeBackConfirmation(
  { project }: Context,
  lessonId: string,
): Promise<{ id: string; path: string } | undefined> {
  return change(project, () => {
    const lesson = requireLesson(project, lessonId);
    if (!lesson.confirmed) throw new ForgeError('wrong_call', 'You have not confirmed this lesson.');
    recordTakingBack(project, lesson);
    const pending = standingRule(inputsOf(project), lesson, 'pending');
    // As Forge's own draft, it is withdrawn or reworded with its lesson.
    if (pending && !isEdited(pending)) saveProposal(project, { ...pending, author: 'forge' });
    const applied = standingRule(inputsOf(project), lesson, 'applied');
    return applied && { id: applied.id, path: targetOf(applied).path };
  });
}

function confirm(project: Project, lessonId: string, typed?: string): Promise<Confirmation> {
  return change(project, async () => {
    const before = findLesson(readLessons(project), lessonId);
    // A scan can take a lesson away while the person is typing.
    if (!before && typed) return { lesson: recordLandmine(project, { title: typed, recordedBy: 'person' }) };
    recordConfirmation(project, before ?? requireLesson(project, lessonId), typed);
    if (before) recordReading(project, before);
    if (before?.status !== 'active') recordDecision(project, { lessonId, decision: 'active' });
    const lesson = requireLesson(project, lessonId);
    const isFit = isAdvisable(lesson) && hasHome(lesson, inputsOf(project).instructions);
    return { lesson, proposal: isFit ? await propose(project, lesson, typed !== undefined) : undefined };
  });
}

async function propose(project: Project, lesson: Lesson, isTyped: boolean): Promise<Proposal | undefined> {
  const applied = standingRule(inputsOf(project), lesson, 'applied');
  if (applied && (!isTyped || applied.rule?.text === ruleText(lesson.rule))) return applied;
  const draft = applied
    ? draftRuleChange(project.root, applied, lesson.rule)
    : draftRule(project, ruleRequestOf(lesson, 'person'));
  const [proposal] = draft ? await submitProposals(project, [{ ...draft, author: 'person' }]) : [];
  // No draft replaces what a person edited in the review, but their newer wording does.
  return proposal && isTyped && isEdited(proposal)
    ? editProposal(project, proposal.id, { rule: ruleText(lesson.rule) })
    : proposal;
}
