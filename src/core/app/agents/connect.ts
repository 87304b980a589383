import { BENEFITS, CONNECTIONS, labelOf, type Proposal } from '../../proposals';
import type { Context } from '../context';
import { draftConnection, isConnected } from '../proposals/connections';
import { submitProposals } from '../proposals/submit';
import { change } from '../publish';
import { installLauncher } from './launcher';

export function connectionChoices({
  project,
}: Context): { label: string; file: string; benefit: string; connected: boolean }[] {
  return CONNECTIONS.map((connection) => ({
    label: labelOf(connection),
    file: connection.file,
    benefit: BENEFITS[connection.via],
    connected: isConnected(project, connection),
  }));
}

/** Undefined when the agent's settings are already as wanted. */
export async function proposeConnection(
  { project }: Context,
  { file, connect }: { file: string; connect: boolean },
): Promise<Pick<Proposal, 'id' | 'status' | 'reason'> | undefined> {
  const connection = CONNECTIONS.find((each) => each.file === file);
  const draft = connection && draftConnection(project, connection, connect);
  if (connect) await installLauncher(project);
  const [proposal] = await change(project, () => submitProposals(project, draft ? [draft] : []));
  return proposal && { id: proposal.id, status: proposal.status, reason: proposal.reason };
}

export function refreshLauncher({ project }: Context): Promise<void> {
  return installLauncher(project);
}
