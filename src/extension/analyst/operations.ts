import { renderAnalystLog } from '../../core/app';
import type { OperationContext } from '../engine/context';

export { tryAnalyst } from '../../core/app';

export function analystLog(context: OperationContext): string {
  return renderAnalystLog(context, context.settings.analyst.dailyTokens);
}
