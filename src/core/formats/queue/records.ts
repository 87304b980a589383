import * as z from 'zod';
import { ForgeError } from '../../base';
import { Proposal, bestFirst, effectOf, type Effect } from '../../proposals';
import type { Project } from '../../store';

export const RECORDS = 'proposals/records';

/** A stored record names its effect as specification 001 does. */
export const Op = z.enum({ add: 'insert_skill', change: 'update_skill', remove: 'delete_skill' });
export type Op = z.infer<typeof Op>;
const Stored = z.object({ op: Op, ...Proposal.omit({ effect: true }).shape });

/** Reads what {@link toStored} gives. */
export const StoredProposal = Stored.transform(({ op, ...rest }): Proposal => ({ ...rest, effect: effectNamed(op) }));

/** Every proposal: pending, applied, rejected, then dropped, and best first within each. */
export function readProposals({ store }: Pick<Project, 'store'>): Proposal[] {
  const standing = (proposal: Proposal): number => Proposal.shape.status.options.indexOf(proposal.status);
  const all = store
    .list(RECORDS, '.json')
    .flatMap((name) => store.readOnce(name, () => [store.tryReadJson(name, StoredProposal) ?? []].flat()));
  return bestFirst(all).sort((left, right) => standing(left) - standing(right));
}

export function requireProposal({ store, name }: Pick<Project, 'store' | 'name'>, id: string): Proposal {
  const proposal = Proposal.shape.id.safeParse(id).success && store.readJson(recordName(id), StoredProposal);
  if (!proposal) throw new ForgeError('not_found', `There is no proposal ${id} in ${name}.`);
  return proposal;
}

/** The caller holds the store's lock. */
export function saveProposal({ store }: Pick<Project, 'store'>, proposal: Proposal): Proposal {
  const stored = toStored(proposal);
  store.writeIfChanged(recordName(stored.id), `${JSON.stringify(stored, null, 2)}\n`);
  return StoredProposal.parse(stored);
}

/** Parsing puts the keys in one order, so an unchanged proposal leaves its file alone. */
export function toStored(proposal: Proposal): z.infer<typeof Stored> {
  return Stored.parse({ ...proposal, op: Op.enum[effectOf(proposal)] });
}

export function effectNamed(op: Op): Effect {
  return op === Op.enum.add ? 'add' : op === Op.enum.remove ? 'remove' : 'change';
}

export function recordName(id: string): string {
  return `${RECORDS}/${id}.json`;
}
