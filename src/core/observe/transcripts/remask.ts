import { maskSecrets, secretsIn, type Secret, type Store } from '../../store';
import { assemble } from './assemble';
import { readingsOf, storeDigest, type Stamped } from './digest-group';
import { indexEntry, loadDigest, recoverIndex, writeIndex } from './digests';
import { changeTexts, maskKnownSecrets } from './known-secrets';

export interface Remasked {
  /** What the digests still held. */
  secrets: Secret[];
  /** Stores them without it. The secrets cannot be found again afterwards, so their copies elsewhere go first. */
  save(): void;
}

/** Masks the stored digests as a transcript would be masked today. The caller holds the scan lock. */
export function remaskDigests(store: Store): Remasked {
  const { entries } = recoverIndex(store);
  const changed = [...entries.keys()].flatMap((id) => {
    const digest = loadDigest(store, id);
    if (!digest) return [];
    // A scan that was killed may have saved the digest and not the index, which holds its title.
    entries.set(id, indexEntry(digest));
    const readings = readingsOf(digest);
    const secrets = maskReadings(readings);
    return secrets.length > 0 ? { id, readings, secrets } : [];
  });
  return {
    secrets: changed.flatMap(({ secrets }) => secrets),
    save() {
      for (const { id, readings } of changed) {
        const conversation = assemble(id, readings);
        if (conversation) entries.set(id, storeDigest(store, conversation, readings, false));
      }
      if (entries.size > 0) writeIndex(store, entries.values());
    },
  };
}

/** Masks the readings in place, and gives the secrets that they held. */
export function maskReadings(readings: Stamped[]): Secret[] {
  const recognised: Secret[] = [];
  changeTexts(readings, (text) => {
    const found = secretsIn(text);
    recognised.push(...found);
    return found.length > 0 ? maskSecrets(text) : text;
  });
  return maskKnownSecrets(readings, recognised);
}
