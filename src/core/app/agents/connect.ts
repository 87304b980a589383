import { BENEFITS, CONNECTIONS, labelOf, type Proposal, type Standing } from '../../proposals';
import type { Context } from '../context';
import { connectionStanding, draftConnection } from '../proposals/connections';
import { submitProposals } from '../proposals/submit';
import { change } from '../publish';
import { installLauncher } from './launcher';

export function connectionChoices({
  project,
}: Context): { label: string; file: string; benefit: string; standing: Standing }[] {
  return CONNECTIONS.map((connection) => ({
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
