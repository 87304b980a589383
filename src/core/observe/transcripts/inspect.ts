import { checkpoint, type Work } from '../../base';
import type { Secret } from '../../store';
import { assemble } from './assemble';
import type { Conversation } from './conversation';
import { discoverBelow, skippedFile, type Skipped } from './discover';
import { maskKnownSecrets } from './known-secrets';
import { readTranscript } from './read';
import type { Facts } from './reading';
import { isExpectedStranger } from './survey';

export interface Inspection {
  file: string;
  facts: Facts;
  /** The file by itself, without its subagents or copies. Absent when nothing happened in it. */
  conversation?: Conversation;
}

/** Reads each of the named transcripts, and each one below the named folders, and stores nothing. */
export async function* inspectTranscripts(places: string[], work: Work = {}): AsyncGenerator<Inspection | Skipped> {
  const { paths, skipped } = discoverBelow(places);
  yield* skipped;
  for (const path of paths) {
    const { file, stored } = path;
    await checkpoint(work);
    try {
      const recognised: Secret[] = [];
      const reading = await readTranscript(file, {
        ...work,
        stored,
        recognised,
        everything: true,
        findRoot: () => undefined,
      });
      maskKnownSecrets([reading], recognised);
      const { facts } = reading;
      const conversation = assemble(facts.session ?? '', [{ ...reading, file }]);
      if (conversation || !facts.unread) yield { file, facts, conversation };
      if (facts.unread) yield { file, reason: facts.unread };
    } catch (error) {
      work.signal?.throwIfAborted();
      if (!isExpectedStranger(path, error)) yield skippedFile(file, error);
    }
  }
}
