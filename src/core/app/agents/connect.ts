import { version } from '../../../../package.json';
import { BENEFITS, CONNECTIONS, labelOf, type Connection, type Proposal, type Standing } from '../../proposals';
import type { Context } from '../context';
import { connectionStanding, draftConnection } from '../proposals/connections';
import { submitProposals } from '../proposals/submit';
import { change } from '../publish';
import { installLauncher } from './launcher';
import { LAUNCHER_STAMP, isOutdated } from './stamp';

export interface ConnectionChoice extends Pick<Connection, 'agent' | 'via' | 'file'> {
  label: string;
  benefit: string;
  standing: Standing;
}

export function connectionChoices({ project }: Context): ConnectionChoice[] {
  return CONNECTIONS.map((connection) => ({
    agent: connection.agent,
    via: connection.via,
    label: labelOf(connection),
    file: connection.file,
    benefit: BENEFITS[connection.via],
    standing: connectionStanding(project, connection),
  }));
}

/** The labels of the connections that have to be made again. */
export function outdatedConnections(context: Context): string[] {
  return connectionChoices(context).flatMap(({ label, standing }) => (standing === 'outdated' ? label : []));
}

/** Undefined when the agent's settings are already as wanted. */
export async function proposeConnection(
  { project }: Context,
  { label, connect }: { label: string; connect: boolean },
): Promise<Pick<Proposal, 'id' | 'status' | 'reason'> | undefined> {
  const connection = CONNECTIONS.find((each) => labelOf(each) === label);
  const draft = connection && draftConnection(project, connection, connect);
  if (connect) await installLauncher(project);
  const [proposal] = await change(project, () => submitProposals(project, draft ? [draft] : []));
  return proposal && { id: proposal.id, status: proposal.status, reason: proposal.reason };
}

export function refreshLauncher({ project }: Context): Promise<void> {
  return installLauncher(project);
}

/** Without the editor, nothing else gives connected agents the new code after an update. */
export async function upgradeLauncher({ project }: Pick<Context, 'project'>): Promise<void> {
  const stamp = project.home.readText(LAUNCHER_STAMP);
  // Within one release it is left alone, or the editor and the command line would replace each other's by turns.
  if (stamp !== undefined && !stamp.startsWith(`${version}\n`) && isOutdated(stamp)) await installLauncher(project);
}
