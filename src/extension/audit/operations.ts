import type { AuditState } from '../../../webview-ui/audit/protocol';
import { auditGuidance, listTasks } from '../../core/app';
import type { OperationContext } from '../engine/context';

export { auditGuidance, guardLine, handOverTask, proposeFix } from '../../core/app';

export async function auditState(context: OperationContext): Promise<AuditState> {
  return { project: context.project.name, findings: await auditGuidance(context), tasks: listTasks(context) };
}
