import { clip, confirmLine, failedGate, holdsMask, plainText, targetOf, type Confirmed } from '../../core/app';
import type { OperationContext } from '../engine/context';

export { lineToConfirm, takeBackConfirmation } from '../../core/app';

/** `outcome` tells the person what follows from it. */
export async function confirmLesson(
  context: OperationContext,
  input: { id: string; typed: string | undefined },
): Promise<{ lessonId: string; outcome: string; isMasked: boolean; proposalId?: string }> {
  const result = await confirmLine(context, input);
  const { lesson, proposal } = result;

  const isMasked = holdsMask(lesson.rule);
  const outcome = isMasked
    ? 'Saved, with a credential masked. Agents are not told the line until it names a variable instead.'
    : `Confirmed "${clip(plainText(lesson.title), 60)}". ${whatFollows(result)}`;
  return {
    lessonId: lesson.id,
    outcome,
    isMasked,
    proposalId: proposal?.status === 'pending' ? proposal.id : undefined,
  };
}

function whatFollows({ lesson, proposal, isHeldBack }: Confirmed): string {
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
