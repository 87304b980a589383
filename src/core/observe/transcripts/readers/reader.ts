import * as z from 'zod';
import { fieldsOf, isFields, readText, type Fields } from '../../../base';
import type { Project } from '../../../store';
import type { Agent } from '../conversation';
import type { Database } from '../database';
import type { Recorder } from '../recorder';

/** All that Forge knows of one agent's transcripts. */
export interface TranscriptReader {
  agent: Agent;
  /** Where the agent keeps transcripts that may be the project's. `roots` are the normal paths of its worktrees. */
  homes(project: Project, roots: string[]): Home[];
  /** For an agent that keeps its conversations in a database. */
  database?: DatabaseFormat;
  /** Whether this record, near the start of a file, could only be this agent's. */
  recognises(record: Fields): boolean;
  /** `state` is that of the session which read the earlier part of a file that has since grown. */
  open(recorder: Recorder, file: string, state: unknown): ReaderSession;
}

export interface Home {
  folder: string;
  /** Tells transcripts from the other files below the folder, by their path from it. */
  pattern: RegExp;
  /** Where the conversations ran, when only the folder reveals it. Otherwise their records decide whose they are. */
  cwd?: string;
  /** The folder's name suggests another project, so a file that cannot be read is not worth reporting. */
  unlikely?: boolean;
}

export interface DatabaseFormat {
  /** Tells such a database from other files, by its name. */
  name: RegExp;
  /** Where the agent may keep one. */
  find(project: Project): string[];
  /** The conversations that ran in a wanted folder. A stamp changes whenever its conversation does. */
  list(database: Database, isWanted: (folder: string) => boolean): { id: string; size: number; stamp: string }[];
  /** What the reader's session is given. The first record says which conversation it is. */
  records(database: Database, id: string): Iterable<Fields>;
}

export interface ReaderSession {
  /** Spares the parser: gives a line's text without the parts that are not needed, or null when none of it is. */
  shorten?(line: Buffer): string | null | undefined;
  /** How every record starts, for finding the one that was written after a crash left a line unfinished. */
  recordStart?: Buffer;
  /** Throws when the record is damaged. One of an unknown type is not, and goes to `Recorder.passOver`. */
  read(record: Fields): void;
  /** For formats in which later records change earlier ones, and events are known only at the end. */
  finish?(): void;
  /** Plain data. Without it, a file that has grown is read from its start. */
  state?: unknown;
}

export { fieldsOf, isFields, type Fields };

/** A field that may be absent or of another type in another version, without spoiling its record. */
export function maybe<T extends z.ZodType>(schema: T): z.ZodCatch<z.ZodOptional<T>> {
  return schema.optional().catch(undefined);
}

export const RequiredText = z.string();
export const Text = maybe(z.string());
export const Amount = maybe(z.number());
export const Flag = maybe(z.boolean());
export const AnyFields = z.custom<Fields>(isFields, 'expected an object');

/** The text of a message or result, which formats give as a string or as a list of blocks. */
export function textOf(content: unknown): string {
  if (typeof content === 'string') return content;
  let text: string | undefined;
  for (const block of Array.isArray(content) ? content : [content]) {
    const part = stringOf(isFields(block) ? block.text : block);
    if (part !== undefined) text = text === undefined ? part : `${text}\n${part}`;
  }
  return text ?? '';
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A small file in which an agent notes whose transcripts a folder holds. Without it, they are nobody's. */
export function sideFile(file: string): string | undefined {
  try {
    return readText(file, 2 ** 20);
  } catch {
    return undefined;
  }
}

/** What stands between `<tag>` and `</tag>`. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${tag}>`, start);
  return end < 0 ? undefined : text.slice(start + tag.length + 2, end).trim();
}

/** Removes the blocks that a client wraps in these tags. */
export function withoutTags(text: string, tags: readonly string[]): string {
  if (!text.includes('</')) return text.trim();
  for (const tag of tags) {
    const [before = '', ...blocks] = text.split(`<${tag}>`);
    const closing = `</${tag}>`;
    const rests = blocks.map((block) =>
      block.includes(closing) ? block.slice(block.indexOf(closing) + closing.length) : `<${tag}>${block}`,
    );
    text = before + rests.join('');
  }
  return text.trim();
}
