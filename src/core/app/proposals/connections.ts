import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ForgeError, agentName } from '../../base';
import { ON_REQUEST, standingOf, type Connection, type ProposalDraft, type Standing } from '../../proposals';
import { mainCheckoutOf, type Project } from '../../store';
import { launcherOf } from '../agents/launcher';
import { inputsOf, worktreeOf } from './inputs';

/** The change that connects or disconnects an agent. Undefined when its settings are already as wanted. */
export function draftConnection(project: Project, connection: Connection, connect: boolean): ProposalDraft | undefined {
  const draft = ON_REQUEST.connection(inputsOf(project), { connection, connect, launcher: launcherOf(project) });
  const main = connection.ofMainCheckout && mainCheckoutOf(project);
  // An entry that is in the worktree all the same can be removed from there.
  if (!main || (draft && !connect)) return draft;
  const fact = `${agentName(connection.agent)} reads its hooks from the main checkout, and not from a worktree.`;
  const step = connect
    ? `connect it there. This worktree then needs a ${dirname(connection.file)} folder, which may be empty`
    : 'disconnect it there';
  throw new ForgeError('refused', `${fact} Open ${main} and ${step}.`);
}

/** By the file that the agent reads. */
export function connectionStanding(project: Project, connection: Connection): Standing {
  const main = connection.ofMainCheckout && mainCheckoutOf(project);
  if (main && !existsSync(join(project.root, dirname(connection.file)))) return 'absent';
  return standingOf({ ...worktreeOf(project), root: main ?? project.root }, connection);
}
