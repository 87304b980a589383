import {
  clip,
  confirmLesson as confirm,
  earlierWordings,
  failedGate,
  holdsMask,
  lacksRule,
  plainText,
  readProposals,
  requireLesson,
  takeBackConfirmation as takeBack,
  targetOf,
  verdictsOf,
  wordingOf,
  type Confirmed,
} from '../../core/app';
import type { OperationContext } from '../engine/context';

/** The line to start from. For a lesson without a rule, that is what the person wrote for it before, if anything. */
export function lineToConfirm(
  { project }: OperationContext,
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

/** `outcome` tells the person what follows from it. */
export async function confirmLesson(
  { project }: OperationContext,
  { id, typed }: { id: string; typed: string | undefined },
): Promise<{ lessonId: string; outcome: string; isMasked: boolean; proposalId?: string }> {
  const result = await confirm(project, id, typed);
  const { lesson, proposal } = result;
  const { withheld, untold } = wordingOf(lesson, verdictsOf(readProposals(project)));
  const isMasked = holdsMask(lesson.rule);
  const outcome = isMasked
    ? 'Saved, with a credential masked. Agents are not told the line until it names a variable instead.'
    : `Confirmed "${clip(plainText(lesson.title), 60)}". ${whatFollows(result, withheld || untold !== undefined)}`;
  return {
    lessonId: lesson.id,
    outcome,
    isMasked,
    proposalId: proposal?.status === 'pending' ? proposal.id : undefined,
  };
}

/** Gives the approved rule that stays in its file, if there is one. */
export async function takeBackConfirmation(
  { project }: OperationContext,
  lessonId: string,
): Promise<{ id: string; path: string } | undefined> {
  const rule = await takeBack(project, lessonId);
  return rule && { id: rule.id, path: targetOf(rule).path };
}

function whatFollows({ lesson, proposal }: Confirmed, isHeldBack: boolean): string {
  const told = isHeldBack ? 'Agents are not told the line yet, and its page says why.' : 'Agents can be told it now.';
  if (!proposal) {
    return lesson.scope === 'repository'
      ? told
      : `${told} It holds only for this ${lesson.scope}, so no rule is proposed.`;
  }
  const { path } = targetOf(proposal);
  if (proposal.status === 'applied') return `${path} already has its rule.`;
  if (proposal.status === 'pending') return `${told} A rule for ${path} waits for your review.`;
  return `${told} No rule could be proposed. ${failedGate(proposal)?.detail ?? ''}`;
}
