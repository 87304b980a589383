import type { BriefingState } from '../../../webview-ui/briefing/protocol';
import { briefFor, readScanState } from '../../core/app';
import type { OperationContext } from '../engine/context';

export { searchLessons, uncommittedFiles } from '../../core/app';

export function loadBriefing(context: OperationContext, request: { task: string; files: string[] }): BriefingState {
  return { ...briefFor(context, request), scanned: readScanState(context.project) !== undefined };
}
