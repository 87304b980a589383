import { describeSupport, listGuards, toolNamed } from '../../core/app';
import type { OperationContext } from '../engine/context';
import type { Row } from '../shell/row';

export {
  connectionChoices,
  outdatedConnections,
  proposeConnection,
  refreshLauncher,
  runAgentTool,
  switchGuard,
} from '../../core/app';

export function guardRows(context: OperationContext): Row[] {
  return listGuards(context).map(({ lesson, on }) => ({
    id: lesson.id,
    subject: lesson.id,
    label: lesson.title,
    description: `${on ? 'guard is on · ' : ''}${describeSupport(lesson)}`,
  }));
}

export function agentToolWrites(_context: OperationContext, name: string): boolean {
  return toolNamed(name).writes;
}
