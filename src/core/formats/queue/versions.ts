import * as z from 'zod';
import type { Proposal } from '../../proposals';
import type { Store } from '../../store';
import { snapshotName } from './snapshots';

const FILE = 'structure-versions.json';
const Versions = z.looseObject({ snapshots: z.array(z.looseObject({ index: z.number() })) });

/** Adds each proposal's latest snapshot to the list by which a person finds one. Undo does not depend on the list. */
export function listSnapshots(store: Store, proposals: readonly Proposal[]): void {
  const versions = store.exists(FILE) ? store.tryReadJson(FILE, Versions) : { snapshots: [] };
  if (!versions) return;
  const entries = proposals.flatMap(({ id, sprintId, steps }) => {
    const { at, action, snapshot } = steps.at(-1) ?? {};
    if (!snapshot || versions.snapshots.some(({ index }) => index === snapshot.index)) return [];
    return {
      index: snapshot.index,
      createdAt: at,
      source: action === 'applied' ? `post-sprint:${sprintId}` : 'on-demand',
      enhancedElements: snapshot.files.map((file) => file.path),
      archivePath: snapshotName(snapshot.index),
      proposalId: id,
    };
  });
  const snapshots = [...versions.snapshots, ...entries];
  store.writeJson(FILE, { ...versions, currentSnapshot: snapshots.at(-1)?.index ?? 0, snapshots });
}
