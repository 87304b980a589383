import type { AnswersState } from '../../../webview-ui/answers/protocol';
import { listAnswers, pendingProposals, renderAnalystLog } from '../../core/app';
import type { OperationContext } from '../engine/context';

export { deepen, dropAnswer, previewDossier, shareAnswered, tryAnalyst } from '../../core/app';

export function analystLog(context: OperationContext): string {
  return renderAnalystLog(context, context.settings.analyst.dailyTokens);
}

export function answersState(context: OperationContext): AnswersState {
  return { answers: listAnswers(context), pending: pendingProposals(context.project).length };
}
