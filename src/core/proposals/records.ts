import { ForgeError } from '../base';
import type { Project } from '../store';
import { bestFirst } from './facts';
import { Proposal } from './proposal';

export const RECORDS = 'proposals/records';

/** Every proposal: pending, applied, rejected, then dropped, and best first within each. */
export function readProposals(project: Project): Proposal[] {
  const standing = (proposal: Proposal): number => Proposal.shape.status.options.indexOf(proposal.status);
  const all = project.store.list(RECORDS, '.json').flatMap((name) => project.store.tryReadJson(name, Proposal) ?? []);
  return bestFirst(all).sort((left, right) => standing(left) - standing(right));
}

export function requireProposal(project: Project, id: string): Proposal {
  const proposal = Proposal.shape.id.safeParse(id).success && project.store.readJson(recordName(id), Proposal);
  if (!proposal) throw new ForgeError('not_found', `There is no proposal ${id} in ${project.name}.`);
  return proposal;
}

/** The caller holds the store's lock. */
export function saveProposal(project: Project, proposal: Proposal): Proposal {
  // Parsing puts the keys in one order, so an unchanged proposal leaves its file alone.
  const checked = Proposal.parse(proposal);
  project.store.writeIfChanged(recordName(checked.id), `${JSON.stringify(checked, null, 2)}\n`);
  return checked;
}

export function recordName(id: string): string {
  return `${RECORDS}/${id}.json`;
}
