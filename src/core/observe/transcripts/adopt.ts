import { ForgeError, parseJson } from '../../base';
import type { Store } from '../../store';
import { assemble } from './assemble';
import { readingsOf, storeDigest } from './digest-group';
import { Digest, indexEntry, isConversationId, loadDigest, recoverIndex, writeIndex, type IndexEntry } from './digests';
import { readTombstones } from './forget';
import { maskReadings } from './remask';

/** Takes in digests from another store. The caller holds the scan lock. */
export class DigestIntake {
  private readonly entries: Map<string, IndexEntry>;
  private readonly forgotten: Set<string>;

  constructor(private readonly store: Store) {
    this.entries = recoverIndex(store).entries;
    this.forgotten = new Set(readTombstones(store).flatMap(({ id, links }) => [id, ...links]));
  }

  /** Stores it, masked as a transcript would be today, unless the store knows as much of the conversation already. */
  take(text: string, file: string): void {
    const digest = parseJson(text, Digest, file);
    const { id, links, endedAt } = indexEntry(digest);
    if ([id, ...links].some((link) => this.forgotten.has(link)))
      throw new ForgeError('refused', 'this conversation was forgotten here');
    const own =
      this.entries.get(id) ??
      [...this.entries.values()].find((each) => each.links.some((link) => links.includes(link)));
    if (own && own.endedAt >= endedAt) return;
    const ownDigest = own && loadDigest(this.store, own.id);
    const byFile = new Map(
      [...(ownDigest ? readingsOf(ownDigest) : []), ...readingsOf(digest)].map((each) => [each.file, each]),
    );
    const readings = [...byFile.values()];
    maskReadings(readings);
    const conversation = isConversationId(id) ? assemble(own?.id ?? id, readings) : undefined;
    if (!conversation) throw new ForgeError('refused', 'it holds no conversation');
    this.entries.set(conversation.id, storeDigest(this.store, conversation, readings, false));
    // The index is mended only of digests that it lacks, so it must not lag behind one that was replaced.
    if (own) this.finish();
  }

  finish(): void {
    if (this.entries.size > 0) writeIndex(this.store, this.entries.values());
  }
}
