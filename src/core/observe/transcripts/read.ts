import { basename } from 'node:path';
import * as z from 'zod';
import { MalformedFile, checkpoint, count, describeCause, parseJson, type Work } from '../../base';
import { bytesInGit, type InGit } from './checkpoints/bytes';
import { TranscriptFile } from './chunks';
import { openDatabase, type Stored } from './database';
import { MAX_DOCUMENT_BYTES, MAX_LINE_BYTES, MAX_RECORD_NESTING, MAX_UNKNOWN_LINES, describeLimit } from './limits';
import { splitLines } from './lines';
import { nestsTooDeeply } from './nesting';
import { READERS } from './readers/all';
import { isFields, type Fields, type ReaderSession, type TranscriptReader } from './readers/reader';
import type { Facts, Place, Reading } from './reading';
import { Recorder, type Surroundings } from './recorder';
import { signsIn, whyUnread } from './unread';

export interface ReadOptions extends Omit<Surroundings, 'defaultTime'>, Work {
  /** Where the conversation ran, for formats whose records do not say. */
  cwd?: string;
  /** The conversation to read, when the file is one of a database's. */
  stored?: Stored;
  /** The blobs to read, when the file is a checkpoint's. */
  inGit?: InGit;
  /** An earlier reading to go on from, if the file has only grown since. Its events are taken over. */
  earlier?: Reading;
  /** Stops once the facts say which conversation this is. */
  headOnly?: boolean;
}

/** A well-formed or empty file that no agent's reader recognises, and that shows no sign of a tool call. */
export class NotATranscript extends MalformedFile {}

type SkippedLines = Pick<Facts, 'skippedLines' | 'firstSkipped'>;

const BYTES_BETWEEN_CHECKPOINTS = 8 * 2 ** 20;
const TOO_DEEP = `it nests deeper than the limit of ${count(MAX_RECORD_NESTING, 'level')}`;
const NO_AGENT = 'it is not a transcript of an agent that Forge reads';

/** Reads one transcript of any agent. A bad line is counted; a file that cannot be read at all throws. */
export async function readTranscript(file: string, options: ReadOptions): Promise<Reading> {
  if (options.stored) return readStored(options.stored, options);
  const { inGit, headOnly } = options;
  const source = inGit ? new TranscriptFile(inGit.name, bytesInGit(inGit, headOnly)) : new TranscriptFile(file);
  try {
    const reading = await new Pass(source, options).run();
    if (reading.facts.session === undefined) {
      reading.facts.session = basename(source.file).replace(/\.jsonl?(?:\.zst)?$/, '');
      // Files of one name in different folders are not one conversation, so the link is the whole path.
      reading.facts.links.push(source.file);
    }
    // A blob never grows, so there is nothing to go on from.
    return inGit ? { facts: { ...reading.facts, fromGit: true }, events: reading.events } : reading;
  } finally {
    source.close();
  }
}

async function readStored({ agent, database: file, id }: Stored, options: ReadOptions): Promise<Reading> {
  const reader = READERS.find((each) => each.agent === agent);
  if (!reader?.database) throw new NotATranscript({ file, message: NO_AGENT });
  const recorder = new Recorder(blankReading(reader), {}, { ...options, defaultTime: new Date(0).toISOString() });
  const session = reader.open(recorder, file, undefined);
  const database = openDatabase(file);
  try {
    for (const record of reader.database.records(database, id)) {
      recorder.tolerate(() => session.read(record));
      if (options.headOnly) break;
    }
  } finally {
    database.close();
  }
  await checkpoint(options);
  return readingOf(recorder, { skippedLines: 0 }, false);
}

function blankReading({ agent }: TranscriptReader): Reading {
  return { facts: { agent, links: [], models: [], spent: [], skippedLines: 0 }, events: [] };
}

function readingOf({ facts, events, damaged }: Recorder, skipped: SkippedLines, isTorn: boolean): Reading {
  const counted = { ...facts, ...skipped, skippedLines: skipped.skippedLines + damaged };
  return { facts: { ...counted, unread: whyUnread({ facts: counted, events }, isTorn) }, events };
}

/** One pass over a file, from its start or from a bookmark. */
class Pass {
  private opened: { recorder: Recorder; session: ReaderSession } | undefined;
  private skipped: SkippedLines = { skippedLines: 0 };
  private offset = 0;
  private line = 0;
  private torn = false;
  /** The records before the first that a reader recognises. */
  private unknownRecords = 0;
  private readonly unknownSigns = { texts: 0, calls: 0 };

  constructor(
    private readonly source: TranscriptFile,
    private readonly options: ReadOptions,
  ) {}

  async run(): Promise<Reading> {
    this.resume();
    let lastPause = this.offset;
    for (const { bytes, end, ended } of splitLines(this.source.chunks(this.offset), this.offset)) {
      const problem = bytes ? this.readLine(bytes, ended) : `the line is longer than ${describeLimit(MAX_LINE_BYTES)}`;
      if (problem !== undefined && !this.opened && this.unknownRecords === 0 && this.opensDocument(bytes))
        return this.readDocument();
      if (problem !== undefined) {
        this.skip(problem);
        this.torn = !ended;
        if (this.torn) break;
      }
      this.offset = end;
      if (ended) this.line++;
      if (this.opened ? this.options.headOnly && this.knowsHead() : this.line >= MAX_UNKNOWN_LINES) break;
      if (end - lastPause > BYTES_BETWEEN_CHECKPOINTS) {
        lastPause = end;
        await checkpoint(this.options);
      }
    }
    return this.result();
  }

  private skip(reason: string): void {
    this.skipped.skippedLines++;
    this.skipped.firstSkipped ??= { line: this.line + 1, reason };
  }

  private resume(): void {
    const { earlier } = this.options;
    const bookmark = earlier?.bookmark;
    const reader = READERS.find(({ agent }) => agent === earlier?.facts.agent);
    if (!earlier || !bookmark || !reader || !this.source.seekable) return;
    if (this.source.size <= bookmark.offset || this.source.seam(bookmark.offset) !== bookmark.seam) return;
    const skippedLines = earlier.facts.skippedLines - Number(bookmark.torn);
    this.skipped = { skippedLines, firstSkipped: skippedLines > 0 ? earlier.facts.firstSkipped : undefined };
    this.offset = bookmark.offset;
    this.line = bookmark.line;
    this.open(reader, earlier, bookmark.place, bookmark.state);
  }

  private open(reader: TranscriptReader, reading: Reading, place: Place, state?: unknown): void {
    const recorder = new Recorder(reading, place, { ...this.options, defaultTime: this.source.modifiedAt });
    this.opened = { recorder, session: reader.open(recorder, this.source.file, state) };
  }

  /** Gives the reason when the line has to be skipped. */
  private readLine(bytes: Buffer, ended: boolean): string | undefined {
    const looksWhole = bytes[bytes.length - (bytes[bytes.length - 1] === 0x0d ? 2 : 1)] === 0x7d;
    const shortened = looksWhole ? this.opened?.session.shorten?.(bytes) : undefined;
    const recordStart = this.opened?.session.recordStart;
    if (shortened === null && !(recordStart && bytes.includes(recordStart, 1))) return undefined;
    let record = shortened && !nestsTooDeeply(shortened) ? parsed(shortened) : undefined;
    if (record === undefined) {
      // Besides white space, `trim` removes the byte order mark that joined files have in the middle.
      const text = bytes.toString().trim();
      if (text === '') return undefined;
      if (nestsTooDeeply(text)) return TOO_DEEP;
      record = parsed(text);
    }
    if (record === undefined) {
      const next = recordStart && ended ? bytes.lastIndexOf(recordStart) : -1;
      if (next > 0) this.readLine(bytes.subarray(next), false);
      return 'not valid JSON';
    }
    return isFields(record) ? this.readRecord(record) : 'not a JSON object';
  }

  private readRecord(record: Fields): string | undefined {
    const reader = this.opened ? undefined : READERS.find((each) => each.recognises(record));
    if (reader) {
      const reading = blankReading(reader);
      if (this.unknownSigns.texts + this.unknownSigns.calls > 0) reading.facts.passedOver = this.unknownSigns;
      this.open(reader, reading, { cwd: this.options.cwd });
    } else if (!this.opened) {
      const { texts, calls } = signsIn(record);
      this.unknownRecords++;
      this.unknownSigns.texts += texts;
      this.unknownSigns.calls += calls;
    }
    try {
      this.opened?.session.read(record);
      return undefined;
    } catch (error) {
      return describeDamage(error);
    }
  }

  private knowsHead(): boolean {
    const recorder = this.opened?.recorder;
    return (
      recorder?.facts.session !== undefined && (recorder.facts.startedIn !== undefined || recorder.events.length > 0)
    );
  }

  /** A transcript may be one JSON value spread over many lines. */
  private opensDocument(line: Buffer | undefined): boolean {
    return (
      this.source.file.endsWith('.json') ||
      (line !== undefined && line.length < 80 && /^\s*[{[]\s*$/.test(line.toString()))
    );
  }

  private readDocument(): Reading {
    const { file } = this.source;
    const chunks: Buffer[] = [];
    let size = 0;
    for (const chunk of this.source.chunks()) {
      size += chunk.length;
      if (Math.max(size, this.source.size) > MAX_DOCUMENT_BYTES) {
        throw new MalformedFile({
          file,
          message: `it is one JSON document larger than ${describeLimit(MAX_DOCUMENT_BYTES)}`,
        });
      }
      chunks.push(Buffer.from(chunk));
    }
    const text = Buffer.concat(chunks).toString();
    if (nestsTooDeeply(text)) throw new MalformedFile({ file, message: TOO_DEEP });
    const document = parsed(text) ?? parseJson(text, z.unknown(), file);
    // A list is what JSON Lines become when they are converted to JSON.
    for (const record of Array.isArray(document) ? document : [document]) {
      const problem = isFields(record) ? this.readRecord(record) : 'not a JSON object';
      if (problem !== undefined) this.skip(problem);
    }
    if (!this.opened) throw this.unrecognised();
    return { ...this.result(), bookmark: undefined };
  }

  private unrecognised(): MalformedFile {
    const problem = { file: this.source.file, message: NO_AGENT };
    return this.unknownSigns.calls > 0 ? new MalformedFile(problem) : new NotATranscript(problem);
  }

  private result(): Reading {
    const { file, seekable } = this.source;
    if (!this.opened) {
      const { firstSkipped } = this.skipped;
      if (this.unknownRecords > 0) throw this.unrecognised();
      if (firstSkipped) throw new MalformedFile({ file, line: firstSkipped.line, message: firstSkipped.reason });
      throw new NotATranscript({ file, message: 'it is empty' });
    }
    const { recorder, session } = this.opened;
    try {
      session.finish?.();
    } catch (error) {
      throw new MalformedFile({ file, message: describeDamage(error) });
    }
    const { offset, line, torn } = this;
    const { state } = session;
    return {
      ...readingOf(recorder, this.skipped, torn),
      bookmark:
        seekable && state !== undefined
          ? { offset, line, torn, seam: this.source.seam(offset), place: recorder.place, state }
          : undefined,
    };
  }
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function describeDamage(error: unknown): string {
  if (!(error instanceof z.ZodError)) return describeCause(error);
  const [issue] = error.issues;
  return `a record has an unexpected shape (${issue?.path.length ? `"${issue.path.join('.')}": ` : ''}${issue?.message})`;
}
