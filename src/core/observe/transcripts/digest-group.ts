import { existsSync } from 'node:fs';
import { sha256, sum, versionOf, type Work } from '../../base';
import type { Secret, Store } from '../../store';
import { assemble, type FileReading } from './assemble';
import { READ_AHEAD_BYTES, readAhead } from './checkpoints/bytes';
import { withoutRepeats } from './checkpoints/overlap';
import type { Conversation } from './conversation';
import { digestName, indexEntry, jsonList, loadDigest, type Digest, type IndexEntry, type Source } from './digests';
import { skippedFile, type Skipped, type TranscriptPath } from './discover';
import { ownerOfResults } from './hook-results';
import { maskKnownSecrets } from './known-secrets';
import { readTranscript } from './read';
import { rootFinder, type Scope } from './scope';

/** The files of one conversation. Plain data, so that it can be sent to a worker. */
export interface Group {
  id: string;
  /** The stored conversations that these files belong to. More than one when a file shows them to be the same. */
  stored: string[];
  files: TranscriptPath[];
}

export interface Digested {
  /** Absent when nothing of this project happened in the files. */
  entry?: IndexEntry;
  /** Files that could not be read this time. */
  skipped: Skipped[];
  /** Files that were read and not understood, which holds until they change. */
  unread: Skipped[];
}

/** Few enough for the threads to finish at about the same time. */
const LARGEST_BATCH = 20;

export type Stamped = FileReading & Pick<Source, 'size' | 'stamp' | 'build'>;

/** How many groups of this one's size are best read from git together. */
export function batchSize({ files }: Group): number {
  const bytes = sum(files.map(({ size }) => size));
  return files.some(({ inGit }) => inGit) ? Math.min(Math.ceil(READ_AHEAD_BYTES / (bytes + 1)), LARGEST_BATCH) : 1;
}

/** The groups, with what git has given of their files at one go. A stored conversation may need none of its files. */
export function withBlobs(groups: Group[]): Group[] {
  const unread = groups.filter(({ stored }) => stored.length === 0);
  const ahead = readAhead(unread.flatMap(({ files }) => files.flatMap(({ inGit }) => inGit ?? [])));
  return groups.map((group) => ({
    ...group,
    files: group.files.map((path) => ({ ...path, inGit: path.inGit && (ahead.get(path.inGit) ?? path.inGit) })),
  }));
}

/** Reads what is new in a group's files and stores its digest. What came from files that are gone or unreadable stays. */
export async function digestGroup(
  store: Store,
  scope: Scope,
  group: Group,
  work: Work,
): Promise<Digested & { conversation?: Conversation }> {
  const readings = new Map<string, Stamped>();
  const earlier = [...new Set([group.id, ...group.stored])].flatMap((id) => loadDigest(store, id) ?? []);
  for (const reading of earlier.flatMap(readingsOf)) readings.set(reading.file, reading);
  // A worktree may have been removed since it was known to be the project's.
  const known = [...group.files, ...[...readings.values()].flatMap(({ facts }) => (facts.fromGit ? [] : facts))];
  const roots = [...scope.roots, ...known.flatMap(({ root }) => root ?? [])];
  const onDisk = { findRoot: rootFinder({ ...scope, roots }), everything: scope.everything };
  const elsewhere = { findRoot: rootFinder(scope.inGit ?? scope), everything: true };
  const skipped: Skipped[] = [];
  const unread: Skipped[] = [];
  const build = versionOf('reading');
  const recognised: Secret[] = [];
  for (const { file, size, stamp, cwd, stored, inGit } of group.files) {
    const before = readings.get(file);
    if (before?.build === build && before.stamp === stamp) {
      if (before.facts.unread) unread.push({ file, reason: before.facts.unread });
      continue;
    }
    try {
      // The same size at another time is a rewrite, even when a torn last line leaves something to read.
      const grown = before?.build === build && before.size < size;
      const options = {
        ...work,
        ...(inGit ? elsewhere : onDisk),
        recognised,
        cwd,
        stored,
        inGit,
        earlier: grown ? before : undefined,
      };
      const reading = await readTranscript(file, options);
      if (reading.facts.unread) unread.push({ file, reason: reading.facts.unread });
      if (reading.events.length > 0) readings.set(file, { ...reading, file, size, stamp, build });
    } catch (error) {
      work.signal?.throwIfAborted();
      skipped.push(skippedFile(file, error));
    }
  }
  const kept = withoutRepeats(withoutMoved([...readings.values()], group));
  // The secrets are not stored, so a conversation that has any is read from its start when it grows.
  if (maskKnownSecrets(kept, recognised).length > 0)
    for (const reading of kept) reading.build = reading.bookmark = undefined;
  const conversation = assemble(group.id, kept);
  if (!conversation) return { skipped, unread };
  const rebuildable = kept.every(({ file }) => !ownerOfResults(file) && (earlier.length === 0 || existsSync(file)));
  const entry = storeDigest(store, conversation, kept, rebuildable);
  for (const id of group.stored) if (id !== group.id) store.remove(digestName(id));
  return { entry, skipped, unread, conversation };
}

/** Also gives the conversation its revision, which is a hash of the text that is being written anyway. */
export function storeDigest(
  store: Store,
  conversation: Conversation,
  readings: Stamped[],
  rebuildable: boolean,
): IndexEntry {
  const { events, files, ...summary } = conversation;
  const eventsText = jsonList(events);
  conversation.revision = sha256(JSON.stringify(summary) + eventsText).slice(0, 12);
  const positions = new Map(events.map(({ id }, position) => [id, position]));
  const sources = readings.map((reading) => ({
    ...reading,
    events: reading.events.flatMap(({ id }) => positions.get(id) ?? []),
  }));
  const head = JSON.stringify({ ...conversation, events: undefined }).slice(0, -1);
  store.writeText(digestName(conversation.id), `${head},\n"events":${eventsText},\n"sources":${jsonList(sources)}}\n`, {
    rebuildable,
  });
  return indexEntry({ ...conversation, sources });
}

export function readingsOf({ sources, events }: Digest): Stamped[] {
  return sources.map((source) => ({ ...source, events: source.events.flatMap((position) => events[position] ?? []) }));
}

/**
 * A file that was moved, archived or compressed is read under its new name, and the old reading adds nothing.
 * A copy in git takes the place of none that was read here, which is what shows the conversation to be this person's.
 */
function withoutMoved(readings: Stamped[], { files }: Group): Stamped[] {
  const present = new Set(files.map(({ file }) => file));
  if (readings.every(({ file }) => present.has(file))) return readings;
  const current = readings.filter(({ file, facts }) => present.has(file) && !facts.fromGit);
  const ids = new Set(current.flatMap(({ events }) => events.map(({ id, at }) => id + at)));
  // The results that hooks kept are needed whenever their transcript is read again.
  return readings.filter(
    ({ file, events }) => present.has(file) || ownerOfResults(file) || events.some(({ id, at }) => !ids.has(id + at)),
  );
}
