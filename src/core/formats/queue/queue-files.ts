import { join } from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import {
  MalformedFile,
  checkShape,
  lineAt,
  listFolder,
  parseJson,
  parseJsonLines,
  pathWithin,
  problemOf,
  readText,
  shortHash,
  slug,
  unique,
  type Problem,
} from '../../base';
import { maskValue, type Store } from '../../store';
import { trimLog } from '../logs';
import { compactTime } from './batch-files';
import { QueueRecord } from './record';

export const QUEUE = 'enhancement-proposals/queue';
const DRAINED = 'proposals/drained.jsonl';
/** The lines kept for queue files that are gone or have changed. */
export const MAX_GONE = 500;
const Drained = z.object({ file: z.string(), hash: z.string() });

/** A queue file holds a few diffs. One far larger is some other file. */
export const MAX_QUEUE_BYTES = 16 * 1024 * 1024;

export interface QueueFile extends z.infer<typeof Drained> {
  records: QueueRecord[];
  /** The records that could not be read. */
  problems: Problem[];
}

/** Reads an array of records, or one record a line. Throws when the file as a whole is malformed. */
export function parseQueue(content: string, file: string): Pick<QueueFile, 'records' | 'problems'> {
  // A model's answer often keeps its code fence. Blanking that leaves the line numbers right.
  const text = /^\s*```/.test(content) ? content.replace(/^ *```\w*(?=\r?$)/gm, '') : content;
  if (/^\s*\{.*\}\s*[\r\n]\s*\{/.test(text)) return parseJsonLines(text, QueueRecord, file);
  const values = parseJson(text, z.unknown(), file);
  if (!Array.isArray(values))
    throw new MalformedFile({ file, message: 'it must hold a JSON array of proposal records' });
  const result: ReturnType<typeof parseQueue> = { records: [], problems: [] };
  let tree: ReturnType<typeof parseTree>;
  for (const [index, value] of values.entries()) {
    try {
      result.records.push(checkShape(value, QueueRecord, { file }));
    } catch (error) {
      tree ??= parseTree(text, [], { allowTrailingComma: true });
      const line = lineAt(text, (tree && findNodeAtLocation(tree, [index])?.offset) ?? 0);
      result.problems.push({ file, line, message: `record ${index + 1}: ${problemOf(file, error).message}` });
    }
  }
  return result;
}

/** Adds records to the sprint's queue as a new file. The caller holds the store's lock. */
export function enqueue(
  store: Store,
  records: QueueRecord[],
  { sprintId, curator, now }: Record<'sprintId' | 'curator' | 'now', string>,
): QueueFile {
  const text = `${JSON.stringify(records, maskValue, 2)}\n`;
  const named = (task: string): string =>
    `${QUEUE}/${sprintId.replace(/[^\w.-]/g, '-')}/${task}-${compactTime(now)}.json`;
  const task = slug(curator) || 'task';
  let file = named(task);
  for (let copy = 2; store.exists(file); copy += 1) file = named(`${task}.${copy}`);
  store.writeText(file, text);
  return { file, hash: shortHash(text), records, problems: [] };
}

/** Notes that files have been through the gates. It changes and removes none of them. The caller holds the lock. */
export function markDrained(store: Store, root: string, files: readonly QueueFile[]): void {
  const drained = files.filter(({ records }) => records.length > 0).map(({ file, hash }) => ({ file, hash }));
  if (drained.length === 0) return;
  store.appendLines(DRAINED, drained);
  // A file that is still queued would be drained again without its line. One that is gone may be on another branch.
  let queued: Set<string> | undefined;
  trimLog(store, DRAINED, MAX_GONE, (fields) => {
    const line = Drained.safeParse(fields).data;
    queued ??= new Set(readQueue(store, root).map(stampOf));
    return line !== undefined && !queued.has(stampOf(line));
  });
}

/** The queue files that are new or have changed. What is wrong with them is reported. */
export function readUndrained(store: Store, root: string): QueueFile[] {
  const done = new Set(store.readLines(DRAINED, Drained).map(stampOf));
  const fresh = readQueue(store, root).filter((file) => !done.has(stampOf(file)));
  for (const problem of fresh.flatMap((each) => each.problems)) store.report(problem);
  return fresh;
}

/** The store's queue, and the one that a project's own curators keep in `.forge`, in the order of their names. */
export function readQueue(store: Store, root: string): QueueFile[] {
  const folders = unique([store.path(QUEUE), join(root, '.forge', QUEUE)]);
  return folders.flatMap(queueFilesIn).map((path) => {
    const file = pathWithin(store.root, path) ?? pathWithin(root, path) ?? path;
    try {
      const text = readText(path, MAX_QUEUE_BYTES) ?? '';
      return { file, hash: shortHash(text), ...parseQueue(text, path) };
    } catch (error) {
      return { file, hash: '', records: [], problems: [problemOf(path, error)] };
    }
  });
}

function queueFilesIn(folder: string): string[] {
  return listFolder(folder).flatMap((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? queueFilesIn(path) : entry.name.endsWith('.json') ? [path] : [];
  });
}

function stampOf({ file, hash }: z.infer<typeof Drained>): string {
  return `${file} ${hash}`;
}
