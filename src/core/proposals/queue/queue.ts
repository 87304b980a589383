import { join } from 'node:path';
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import {
  MalformedFile,
  checkShape,
  count,
  groupBy,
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
import { maskValue, type Project } from '../../store';
import { currentSprintId } from '../batch';
import { compactTime } from '../batch-files';
import { submitProposals } from '../pipeline';
import type { Proposal } from '../proposal';
import { knownFrictions } from './cited';
import { QueueRecord, draftFromRecord, keyOf } from './record';

export const QUEUE = 'enhancement-proposals/queue';
const DRAINED = 'proposals/drained.jsonl';
const Drained = z.object({ file: z.string(), hash: z.string() });

/** A queue file holds a few diffs. One far larger is some other file. */
export const MAX_QUEUE_BYTES = 16 * 1024 * 1024;

type Options = Parameters<typeof submitProposals>[2];

export interface QueueFile {
  records: QueueRecord[];
  /** The records that could not be read. */
  problems: Problem[];
}

/** Reads an array of records, or one record a line. Throws when the file as a whole is malformed. */
export function parseQueue(content: string, file: string): QueueFile {
  // A model's answer often keeps its code fence. Blanking that leaves the line numbers right.
  const text = /^\s*```/.test(content) ? content.replace(/^ *```\w*(?=\r?$)/gm, '') : content;
  if (/^\s*\{.*\}\s*[\r\n]\s*\{/.test(text)) return parseJsonLines(text, QueueRecord, file);
  const values = parseJson(text, z.unknown(), file);
  if (!Array.isArray(values))
    throw new MalformedFile({ file, message: 'it must hold a JSON array of proposal records' });
  const result: QueueFile = { records: [], problems: [] };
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

/** Appends records to the sprint's queue as a new file, and runs the gates. Duplicates give one proposal. */
export async function proposeRecords(
  project: Project,
  records: QueueRecord[],
  curator: string,
  options?: Options,
): Promise<Proposal[]> {
  if (records.length === 0) return [];
  const text = `${JSON.stringify(records, maskValue, 2)}\n`;
  const name = await project.store.withLock(() => {
    const folder = `${QUEUE}/${currentSprintId(project).replace(/[^\w.-]/g, '-')}`;
    const named = (task: string): string => `${folder}/${task}-${compactTime(project.now().toISOString())}.json`;
    const task = slug(curator) || 'task';
    let free = named(task);
    for (let copy = 2; project.store.exists(free); copy += 1) free = named(`${task}.${copy}`);
    project.store.writeText(free, text);
    return free;
  });
  return submitRecords(project, records, [{ file: name, hash: shortHash(text) }], options);
}

/** Runs the gates on the queue files that are new. It changes and removes none of them. */
export async function drainQueue(project: Project, options?: Options): Promise<Proposal[]> {
  const done = new Set(project.store.readLines(DRAINED, Drained).map(({ file, hash }) => `${file} ${hash}`));
  const fresh = readQueue(project).filter(({ file, hash }) => !done.has(`${file} ${hash}`));
  for (const problem of fresh.flatMap((each) => each.problems)) project.store.report(problem);
  const records = fresh.flatMap((each) => each.records);
  const drained = fresh.filter((each) => each.records.length > 0).map(({ file, hash }) => ({ file, hash }));
  return submitRecords(project, records, drained, options);
}

/** The store's queue, and the one that a project's own curators keep in `.forge`, in the order of their names. */
export function readQueue(project: Project): (QueueFile & z.infer<typeof Drained>)[] {
  const folders = unique([project.store.path(QUEUE), join(project.root, '.forge', QUEUE)]);
  return folders.flatMap(queueFilesIn).map((path) => {
    const file = pathWithin(project.store.root, path) ?? pathWithin(project.root, path) ?? path;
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

async function submitRecords(
  project: Project,
  records: QueueRecord[],
  drained: z.infer<typeof Drained>[],
  options: Options,
): Promise<Proposal[]> {
  if (records.length === 0) return [];
  const known = records.some((record) => record.sourceFrictionIds?.length) ? await knownFrictions(project) : new Map();
  const drafts = [...groupBy(records, keyOf).values()].flatMap(([first, ...copies]) => {
    if (!first) return [];
    const draft = draftFromRecord(project, first, known);
    const note = `${count(copies.length, 'identical record')} followed it in the queue and counted for nothing.`;
    return [copies.length > 0 ? { ...draft, notes: [...(draft.notes ?? []), note] } : draft];
  });
  const proposals = await submitProposals(project, drafts, options);
  await project.store.withLock(() => project.store.appendLines(DRAINED, drained));
  return unique(proposals);
}
