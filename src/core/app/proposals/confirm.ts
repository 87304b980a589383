// What follows when a lesson is confirmed. No hook or tool calls this, and a script only `confirmUnread`.
import { ForgeError } from '../../base';
import { verdictsOf, wordingOf, type Wording } from '../../brief';
import { holdsRiskyCommand } from '../../calls';
import { readProposals, saveProposal } from '../../formats';
import {
  earlierWordings,
  findLesson,
  isAdvisable,
  isUnread,
  lacksRule,
  readLessons,
  recordConfirmation,
  recordDecision,
  recordReading,
  recordTakingBack,
  requireLesson,
  stateLandmine,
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
  /** Why agents may not be told the line yet. */
  heldBack?: 'withheld' | Wording['untold'];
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

/**
 * Makes a lesson sure, in the words that the person `typed` if they did, and proposes its line. With `shown`, it is
 * refused when the lesson no longer reads so.
 */
export async function confirmLine(
  { project }: Context,
  { id, typed, shown }: { id: string; typed?: string; shown?: Pick<Lesson, 'title' | 'rule'> },
): Promise<Confirmed> {
  const confirmation = await change(project, async (): Promise<Confirmation> => {
    const found = findLesson(readLessons(project), id);
    // A scan can take a lesson away while the person is typing.
    if (!found && typed) return { lesson: stateLandmine(project, { title: typed }) };
    const before = found ?? requireLesson(project, id);
    if (shown && (shown.title !== before.title || shown.rule !== before.rule)) {
      throw new ForgeError(
        'changed_since_shown',
        'Nothing was confirmed, because the lesson changed after it was shown.',
      );
    }
    const lesson = confirm(project, before, typed);
    return {
      lesson,
      proposal: isFit(project, lesson) ? await propose(project, lesson, typed !== undefined) : undefined,
    };
  });
  return withStanding(project, confirmation);
}

/** Confirms Forge's own line for a caller that may be no person. Its rule is Forge's draft, which every gate can drop. */
export async function confirmUnread({ project }: Context, id: string): Promise<Confirmed> {
  const confirmation = await change(project, async (): Promise<Confirmation> => {
    const before = requireLesson(project, id);
    const reason = whyNeedsReader(before);
    if (reason) throw new ForgeError('wrong_call', `${reason} Confirm it at an interactive terminal, without --json.`);
    const lesson = before.confirmed && before.status === 'active' ? before : confirm(project, before, undefined, true);
    if (!isFit(project, lesson)) return { lesson };
    const applied = standingRule(inputsOf(project), lesson, 'applied');
    const drafts = applied ? [] : [draftRule(project, ruleRequestOf(lesson, 'forge'))];
    return { lesson, proposal: applied ?? (await submitProposals(project, drafts))[0] };
  });
  return withStanding(project, confirmation);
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

/** Why a person has to read a lesson's line before agents get it. Undefined for a harmless line that Forge mined. */
function whyNeedsReader(lesson: Lesson): string | undefined {
  if (lesson.answered) return 'A model worded this lesson, so a person has to read it.';
  if (lesson.recordedBy === 'agent') return 'An agent recorded this lesson, so a person has to read it.';
  if (lesson.source === 'manual' || lesson.imported) return 'Forge did not mine this line, so a person has to read it.';
  if (lesson.team?.met.length) return "It may hold a colleague's words, so a person has to read it.";
  if (lacksRule(lesson)) return 'Forge has seen no cure for this, so a person has to say what an agent should do.';
  // A fix that is withheld stays so after a confirmation.
  if (holdsRiskyCommand(lesson.rule) && !wordingOf(lesson).withheld)
    return 'Its line names a command that deletes something or skips a check, so a person has to read it.';
  return undefined;
}

/** Gives the lesson as it then is. The caller holds the store's lock. */
function confirm(project: Project, before: Lesson, typed?: string, byScript?: true): Lesson {
  const lessonId = before.id;
  recordConfirmation(project, before, typed, byScript);
  if (before.answered) recordReading(project, before);
  else if (isUnread(before)) recordDecision(project, { lessonId, decision: 'seen' });
  if (before.status !== 'active') recordDecision(project, { lessonId, decision: 'active' }, before.aliases);
  return requireLesson(project, lessonId);
}

function isFit(project: Project, lesson: Lesson): boolean {
  return isAdvisable(lesson) && hasHome(lesson, inputsOf(project).instructions);
}

function withStanding(project: Project, confirmation: Confirmation): Confirmed {
  const { withheld, untold } = wordingOf(confirmation.lesson, verdictsOf(readProposals(project)));
  const heldBack = untold ?? (withheld ? 'withheld' : undefined);
  return { ...confirmation, heldBack };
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
