import { closeSync, existsSync, fstatSync, mkdirSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod';
import {
  ForgeError,
  deleteTree,
  describeCause,
  describeProblem,
  ifPresent,
  listFolder,
  parseJson,
  parseJsonLines,
  pathWithin,
  problemOf,
  readLossily,
  readText,
  renamePath,
  replaceFile,
  shortHash,
  whenFree,
  type Problem,
} from '../base';
import { FORMAT_FILE, FORMAT_TEXT, STORE_FORMAT, formatIn, isCutFormatFile } from './format';
import { withLock } from './lock';
import { asideName, declared, foreignPart } from './manifest';

const FormatFile = z.looseObject({ format: z.number().int().positive() });

/**
 * A folder of Forge's own files. Names are relative, with forward slashes. Nothing is created until the first write.
 * Whole-file writes are atomic. Wrap a read followed by a write in {@link Store.withLock}.
 */
export class Store {
  private readonly seenProblems = new Map<string, Problem>();
  private readonly remembered = new Map<string, { stamp: string; records: unknown[] }>();
  private prepared = false;

  constructor(readonly root: string) {}

  /** What the tolerant reads of this instance had to skip. */
  get problems(): Problem[] {
    return [...this.seenProblems.values()];
  }

  /** Why nothing may be written, or undefined when writing is allowed. */
  get readOnlyReason(): string | undefined {
    const file = this.path(FORMAT_FILE);
    let text: string;
    try {
      text = this.readText(FORMAT_FILE) ?? FORMAT_TEXT;
    } catch (error) {
      return `${file} cannot be read (${describeCause(error)}), so the store is open read-only. Make it readable, or delete it.`;
    }
    const format = formatIn(text) ?? STORE_FORMAT;
    if (format > STORE_FORMAT)
      return `The store at ${this.root} was written by a newer Forge (format ${format}), so it is open read-only. Update Forge to change it.`;
    try {
      parseJson(text, FormatFile, file);
    } catch (error) {
      const remedy = isCutFormatFile(text) ? 'A scan writes it again' : 'Delete it, and a scan writes it again';
      this.report({ file, message: `${describeCause(error)}. Forge goes on with format ${STORE_FORMAT}. ${remedy}` });
    }
    return undefined;
  }

  path(name: string): string {
    const path = join(this.root, name);
    if (name.includes('..') && pathWithin(this.root, path) === undefined)
      throw new ForgeError('refused', `${name} is outside the store.`);
    return path;
  }

  exists(name: string): boolean {
    return existsSync(this.path(name));
  }

  /** The names of a folder's files that end in `suffix`, each prefixed with the folder, in order. */
  list(folder: string, suffix = ''): string[] {
    return listFolder(this.path(folder))
      .filter((entry) => !entry.isDirectory() && entry.name.endsWith(suffix) && !entry.name.startsWith('.'))
      .map((entry) => `${folder}/${entry.name}`);
  }

  readText(name: string): string | undefined {
    return (name.endsWith('.jsonl') ? readLossily : readText)(this.path(name));
  }

  /** Undefined when missing. Throws when malformed, so that a caller about to rewrite the file leaves it as it is. */
  readJson<T>(name: string, schema: z.ZodType<T>): T | undefined {
    const text = this.readText(name);
    return text === undefined ? undefined : parseJson(text, schema, this.path(name));
  }

  /** Like {@link Store.readJson}, but a malformed file is added to {@link Store.problems} and read as missing. */
  tryReadJson<T>(name: string, schema: z.ZodType<T>): T | undefined {
    return this.tolerate(name, () => this.readJson(name, schema));
  }

  /** The good lines of a log. Bad ones are added to {@link Store.problems}. */
  readLines<T>(name: string, schema: z.ZodType<T>): T[] {
    const text = this.tolerate(name, () => this.readText(name)) ?? '';
    const { records, problems } = parseJsonLines(text, schema, this.path(name));
    problems.forEach((problem) => this.report(problem));
    return records;
  }

  /** Changes when the file does. */
  stampOf(name: string): string {
    const stats = this.tolerate(name, () => ifPresent(() => statSync(this.path(name), { bigint: true })));
    return `${stats?.ino} ${stats?.size} ${stats?.ctimeNs}`;
  }

  /** Spares {@link Store.readOnce} the reading of a file that was just written from these records. */
  keepAsRead(name: string, records: readonly unknown[]): void {
    this.remembered.set(name, { stamp: this.stampOf(name), records: [...records] });
  }

  /** Reuses the result of reading a large file until the file changes. Its records are shared, so do not alter them. */
  readOnce<T>(name: string, read: () => T[]): T[] {
    const stamp = this.stampOf(name);
    if (this.remembered.get(name)?.stamp !== stamp) this.remembered.set(name, { stamp, records: read() });
    return [...(this.remembered.get(name)?.records as T[])];
  }

  /** Runs a read of one file, turning its failure into a problem. */
  tolerate<T>(name: string, read: () => T): T | undefined {
    try {
      return read();
    } catch (error) {
      this.report(problemOf(this.path(name), error));
      return undefined;
    }
  }

  report(problem: Problem): void {
    this.seenProblems.set(describeProblem(problem), problem);
  }

  /** `rebuildable` skips the wait for the disk, for files that a scan can make again after a power cut. */
  writeText(name: string, text: string, { rebuildable = false } = {}): void {
    this.write(name, (path) => {
      this.setAside(name, text);
      replaceFile(path, text, { flush: !rebuildable, patience: 'full' });
    });
  }

  /** Leaves the file and its modification time alone when it already holds the text. */
  writeIfChanged(name: string, text: string): void {
    if (this.readText(name) !== text) this.writeText(name, text);
  }

  writeJson(name: string, value: unknown): void {
    this.writeText(name, `${JSON.stringify(value, null, 2)}\n`);
  }

  /** Replaces a file of one record to a line, unless it holds just these. */
  writeLines(name: string, records: readonly unknown[]): void {
    this.writeIfChanged(name, records.map((record) => `${JSON.stringify(record)}\n`).join(''));
  }

  /** Appends records in one write. A line that a crash left torn is ended first, so it spoils no other. */
  appendLines(name: string, records: readonly unknown[]): void {
    if (records.length === 0) return;
    const text = records.map((record) => `${JSON.stringify(record)}\n`).join('');
    this.write(name, (path) => {
      const file = whenFree(() => openSync(path, 'a+'), 'full');
      try {
        writeFileSync(file, endsMidLine(file) ? `\n${text}` : text);
      } finally {
        closeSync(file);
      }
    });
  }

  /**
   * A value saved by {@link Store.writeCache} under the same key. Anything else, damage included, is a miss. The key
   * holds the version of the code that made the value, so a checksum is all the checking that it needs.
   */
  readCache<T>(name: string, key: string): T | undefined {
    try {
      const text = this.readText(`cache/${name}.json`) ?? '';
      const body = text.slice(cacheHead(key, '').length, -1);
      return text.startsWith(cacheHead(key, body)) ? (JSON.parse(body) as T) : undefined;
    } catch {
      return undefined;
    }
  }

  /** Saves a value that can be computed again, so a store that cannot be written only makes things slower. */
  writeCache(name: string, key: string, value: unknown): void {
    const body = JSON.stringify(value);
    try {
      this.writeText(`cache/${name}.json`, `${cacheHead(key, body)}${body}]`, { rebuildable: true });
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
    }
  }

  /** Removes a file or a whole folder, if it is there. */
  remove(name: string): void {
    if (this.exists(name)) this.write(name, (path) => deleteTree(path, 'full'));
  }

  /** Removes one of the files that Forge replaces whole, unless it holds something of a person's. */
  removeOwn(name: string): void {
    if (this.holdsOwn(name)) this.remove(name);
  }

  /** Whether one of the files that Forge replaces whole is there, and is all Forge's. */
  holdsOwn(name: string): boolean {
    const text = this.tolerate(name, () => this.readText(name));
    return text !== undefined && foreignPart(name, text) === null;
  }

  /** Renames a file within its folder, over any that has the new name. */
  move(from: string, to: string): void {
    this.write(from, (path) => this.write(to, (target) => renamePath(path, target, 'full')));
  }

  makeFolder(name: string): void {
    this.write(name, (path) => whenFree(() => mkdirSync(path, { recursive: true }), 'full'));
  }

  /** Keep work under the default lock short. Long jobs take a lock of their own by name. */
  async withLock<T>(work: () => T | Promise<T>, name = 'write', signal?: AbortSignal): Promise<T> {
    this.write(`locks/${name}`, () => undefined);
    return withLock(this.path(`locks/${name}`), work, signal);
  }

  protected write(name: string, change: (path: string) => void): void {
    const path = this.path(name);
    try {
      this.prepare();
      this.remembered.delete(name);
      whenFree(() => mkdirSync(dirname(path), { recursive: true }));
      change(path);
    } catch (error) {
      if (error instanceof ForgeError) throw error;
      throw new ForgeError('write_failed', `Could not write ${path}: ${describeCause(error)}.`, { cause: error });
    }
  }

  /** Keeps what is a person's in a file that Forge's own `text` is about to replace. */
  private setAside(name: string, text: string): void {
    const current = declared(name)?.replaced ? this.readText(name) : undefined;
    if (current === undefined || text.startsWith(current)) return;
    const part = foreignPart(name, current);
    if (part === null || foreignPart(name, text) !== null) return;
    const theirs = part ?? current;
    let copy = 1;
    while ((this.readText(asideName(name, copy)) ?? theirs) !== theirs) copy += 1;
    // A move keeps the file's encoding and mode, and leaves alone what a link leads to.
    if (theirs === current) this.move(name, asideName(name, copy));
    else this.writeText(asideName(name, copy), theirs);
  }

  private prepare(): void {
    if (this.prepared) return;
    const reason = this.readOnlyReason;
    if (reason) throw new ForgeError('read_only_store', reason);
    mkdirSync(this.root, { recursive: true, mode: 0o700 });
    if (isCutFormatFile(this.readText(FORMAT_FILE) ?? ''))
      replaceFile(this.path(FORMAT_FILE), FORMAT_TEXT, { flush: true, patience: 'full' });
    this.prepared = true;
  }
}

function cacheHead(key: string, body: string): string {
  return `["${shortHash(key, body)}",`;
}

function endsMidLine(file: number): boolean {
  const { size } = fstatSync(file);
  const last = Buffer.alloc(1);
  return size > 0 && readSync(file, last, 0, 1, size - 1) === 1 && last[0] !== 0x0a;
}
