import { ON_REQUEST, hasEntry, type Connection, type ProposalDraft } from '../../proposals';
import type { Project } from '../../store';
import { launcherPath } from '../agents/launcher';
import { inputsOf, worktreeOf } from './inputs';

/** The change that connects or disconnects an agent. Undefined when its settings are already as wanted. */
export function draftConnection(project: Project, connection: Connection, connect: boolean): ProposalDraft | undefined {
  return ON_REQUEST.connection(inputsOf(project), { connection, connect, launcher: launcherPath(project) });
}

export function isConnected(project: Project, connection: Connection): boolean {
  return hasEntry(worktreeOf(project), connection);
}
