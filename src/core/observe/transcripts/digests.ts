import * as z from 'zod';
import { MalformedFile, compareText } from '../../base';
import type { Project, Store } from '../../store';
import { Conversation, ConversationSummary } from './conversation';
import { Bookmark, Facts } from './reading';

const INDEX = 'conversations/index.json';
export const DIGESTS = 'conversations/digests';

/** What a digest remembers of one of its files, so that the others can be read again without it. */
const Source = z.object({
  file: z.string(),
  size: z.number().default(0),
  stamp: z.string(),
  /** The version of the code that read it. Another version reads the file again, if it is still there. */
  build: z.string().optional(),
  facts: Facts,
  /** Positions in the digest's events, in the file's order. */
  events: z.array(z.number()),
  bookmark: Bookmark.optional().catch(undefined),
});
export type Source = z.infer<typeof Source>;

export const Digest = Conversation.extend({ sources: z.array(Source).default([]) });
export type Digest = z.infer<typeof Digest>;

const IndexEntry = ConversationSummary.extend({ links: z.array(z.string()).default([]) });
export type IndexEntry = z.infer<typeof IndexEntry>;

/** Every conversation that Forge knows, oldest first, without its events. */
export function listConversations({ store }: Pick<Project, 'store'>): ConversationSummary[] {
  return (store.tolerate(INDEX, () => readEntries(store)) ?? []).map(({ links, ...summary }) => summary);
}

/** One conversation's digest. Undefined when it is unknown, forgotten or unreadable. */
export function loadConversation(project: Project, id: string): Conversation | undefined {
  return isConversationId(id) ? project.store.tryReadJson(digestName(id), Conversation) : undefined;
}

export function loadDigest(store: Store, id: string): Digest | undefined {
  return store.tryReadJson(digestName(id), Digest);
}

export function digestName(id: string): string {
  return `${DIGESTS}/${id}.json`;
}

export function isConversationId(id: string): boolean {
  return /^\w[\w.-]{0,99}$/.test(id);
}

/**
 * The index, made to agree with the digests: a scan that was killed may have written digests that it lacks,
 * and a person may have deleted either. `intact` says that nothing had to be mended.
 */
export function recoverIndex(store: Store): { entries: Map<string, IndexEntry>; intact: boolean } {
  const listed = readIndex(store);
  const byId = new Map(listed?.map((entry) => [entry.id, entry]));
  const entries = new Map<string, IndexEntry>();
  let intact = listed !== undefined;
  for (const name of store.list(DIGESTS, '.json')) {
    const id = name.slice(DIGESTS.length + 1, -'.json'.length);
    const digest = byId.has(id) ? undefined : loadDigest(store, id);
    const entry = digest?.id === id ? indexEntry(digest) : byId.get(id);
    if (entry) entries.set(id, entry);
    if (digest) intact = false;
  }
  return { entries, intact: intact && entries.size === byId.size };
}

export function indexEntry({ events, sources, ...summary }: Digest): IndexEntry {
  return { ...summary, links: [...new Set(sources.flatMap(({ facts }) => facts.links))] };
}

export function inTimeOrder(entries: Iterable<IndexEntry>): IndexEntry[] {
  return [...entries].sort(
    (left, right) => compareText(left.startedAt, right.startedAt) || compareText(left.id, right.id),
  );
}

export function writeIndex(store: Store, entries: Iterable<IndexEntry>): void {
  const ordered = inTimeOrder(entries);
  store.writeText(INDEX, `${jsonList(ordered)}\n`);
  store.keepAsRead(INDEX, ordered);
}

/** JSON with one item to a line, which a person can read and search. */
export function jsonList(items: unknown[]): string {
  return `[\n${items.map((item) => JSON.stringify(item)).join(',\n')}\n]`;
}

function readIndex(store: Store): IndexEntry[] | undefined {
  try {
    return readEntries(store);
  } catch (error) {
    if (error instanceof MalformedFile) return undefined;
    throw error;
  }
}

function readEntries(store: Store): IndexEntry[] {
  return store.readOnce(INDEX, () => store.readJson(INDEX, z.array(IndexEntry)) ?? []);
}
