import { confirmLine, describeConfirmed, holdsMask } from '../../core/app';
import type { OperationContext } from '../engine/context';

export { lineToConfirm, takeBackConfirmation } from '../../core/app';

/** `outcome` tells the person what follows from it. */
export async function confirmLesson(
  context: OperationContext,
  input: { id: string; typed: string | undefined },
): Promise<{ lessonId: string; outcome: string; isMasked: boolean; proposalId?: string }> {
  const result = await confirmLine(context, input);
  const { lesson, proposal } = result;
  return {
    lessonId: lesson.id,
    outcome: describeConfirmed(result),
    isMasked: holdsMask(lesson.rule),
    proposalId: proposal?.status === 'pending' ? proposal.id : undefined,
  };
}
