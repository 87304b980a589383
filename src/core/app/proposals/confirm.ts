// What follows when a person confirms a lesson. Only the editor calls this: no command line, hook or tool may.
import { ForgeError } from '../../base';
import {
  findLesson,
  isAdvisable,
  readLessons,
  recordConfirmation,
  recordDecision,
  recordLandmine,
  recordTakingBack,
  requireLesson,
  type Lesson,
} from '../../learn';
import {
  draftRule,
  draftRuleChange,
  editProposal,
  isEdited,
  rationaleOf,
  ruleText,
  saveProposal,
  standingRule,
  submitProposals,
  type Proposal,
} from '../../proposals';
import type { Project } from '../../store';

export interface Confirmed {
  lesson: Lesson;
  /** Absent when the line belongs in no shared file. It is an applied one when the file already holds the line. */
  proposal?: Proposal;
}

/** Makes a lesson sure, in the words that the person `typed` if they did, and proposes its line. */
export function confirmLesson(project: Project, lessonId: string, typed?: string): Promise<Confirmed> {
  return project.store.withLock(async () => {
    const before = findLesson(readLessons(project), lessonId);
    // A scan can take a lesson away while the person is typing.
    if (!before && typed) return { lesson: await recordLandmine(project, { title: typed, recordedBy: 'person' }) };
    recordConfirmation(project, before ?? requireLesson(project, lessonId), typed);
    if (before?.status !== 'active') recordDecision(project, { lessonId, decision: 'active' });
    const lesson = requireLesson(project, lessonId);
    const isShared = isAdvisable(lesson) && lesson.scope === 'repository';
    return { lesson, proposal: isShared ? await propose(project, lesson, typed !== undefined) : undefined };
  });
}

/** Leaves a lesson to its evidence again. Gives the approved rule that stays in its file, if there is one. */
export function takeBackConfirmation(project: Project, lessonId: string): Promise<Proposal | undefined> {
  return project.store.withLock(() => {
    const lesson = requireLesson(project, lessonId);
    if (!lesson.confirmed) throw new ForgeError('wrong_call', 'You have not confirmed this lesson.');
    recordTakingBack(project, lesson);
    const pending = standingRule(project, lesson, 'pending');
    // As Forge's own draft, it is withdrawn or reworded with its lesson.
    if (pending && !isEdited(pending)) saveProposal(project, { ...pending, author: 'forge' });
    return standingRule(project, lesson, 'applied');
  });
}

async function propose(project: Project, lesson: Lesson, isTyped: boolean): Promise<Proposal | undefined> {
  const applied = standingRule(project, lesson, 'applied');
  if (applied && (!isTyped || applied.rule?.text === ruleText(lesson.rule))) return applied;
  const draft = applied
    ? draftRuleChange(project, applied, lesson.rule)
    : draftRule(project, { rule: lesson.rule, rationale: rationaleOf(lesson), author: 'person', lesson });
  const [proposal] = draft ? await submitProposals(project, [{ ...draft, author: 'person' }]) : [];
  // No draft replaces what a person edited in the review, but their newer wording does.
  return proposal && isTyped && isEdited(proposal)
    ? editProposal(project, proposal.id, { rule: ruleText(lesson.rule) })
    : proposal;
}
