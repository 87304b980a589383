import {
  agentsReached,
  connectionChoices as allConnections,
  describeSupport,
  listGuards,
  toolNamed,
  type ConnectionChoice,
} from '../../core/app';
import type { OperationContext } from '../engine/context';
import type { Row } from '../shell/row';

export { outdatedConnections, proposeConnection, refreshLauncher, runAgentTool, switchGuard } from '../../core/app';

/** Those of the agents that the project uses come first. */
export function connectionChoices(context: OperationContext): (ConnectionChoice & { isUsed: boolean })[] {
  const used = agentsReached(context.project).map(({ agent }) => agent);
  const rank = ({ agent }: ConnectionChoice): number => (used.includes(agent) ? used.indexOf(agent) : used.length);
  return allConnections(context)
    .sort((left, right) => rank(left) - rank(right))
    .map((choice) => ({ ...choice, isUsed: used.includes(choice.agent) }));
}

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
