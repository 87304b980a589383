import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { Decompress } from 'fzstd';
import { MalformedFile, describeCause } from '../../store/errors';
import { sha256 } from '../../text/hash';
import { MAX_TRANSCRIPT_BYTES, describeLimit } from './limits';

const FIRST_CHUNK_BYTES = 32 * 1024;
const CHUNK_BYTES = 1024 * 1024;
/** Small, because everything that one piece of compressed input unpacks to is in memory at once. */
const COMPRESSED_CHUNK_BYTES = 4096;
const SEAM_BYTES = 2048;
const ZSTD_MAGIC = 0xfd2fb528;

/** An open transcript, read as UTF-8 whether it is compressed or was saved in another encoding. */
export class TranscriptFile {
  readonly size: number;
  readonly modifiedAt: string;
  private readonly descriptor: number;
  private readonly encoding: 'utf-8' | 'utf-16le' | 'utf-16be' | 'zstd';
  private readonly textStart: number;

  constructor(readonly file: string) {
    // Without this flag, opening a named pipe would wait for a writer.
    this.descriptor = openSync(file, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
    try {
      const stats = fstatSync(this.descriptor);
      if (!stats.isFile()) throw new MalformedFile({ file, message: 'it is not a regular file' });
      if (stats.size > MAX_TRANSCRIPT_BYTES) throw this.tooLarge();
      this.size = stats.size;
      this.modifiedAt = stats.mtime.toISOString();
      const head = this.bytesAt(0, 4);
      this.encoding = encodingOf(head);
      this.textStart = head[0] === 0xef && head[1] === 0xbb && head[2] === 0xbf ? 3 : 0;
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Whether offsets in the text are offsets in the file, so that reading can start in the middle. */
  get seekable(): boolean {
    return this.encoding === 'utf-8' && this.textStart === 0;
  }

  /** Identifies what comes before an offset by its two ends, to tell a file that grew from one that was rewritten. */
  seam(offset: number): string {
    const length = Math.min(offset, SEAM_BYTES);
    return sha256(Buffer.concat([this.bytesAt(0, length), this.bytesAt(offset - length, length)])).slice(0, 16);
  }

  /** Each chunk is valid only until the next is asked for. What is appended meanwhile is left for the next reading. */
  *chunks(from = 0): Generator<Buffer> {
    if (this.encoding === 'zstd') yield* this.unpacked();
    else if (this.encoding === 'utf-8') yield* this.stored(from || this.textStart, CHUNK_BYTES);
    else {
      const decoder = new TextDecoder(this.encoding);
      for (const chunk of this.stored(0, CHUNK_BYTES)) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    }
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private *stored(from: number, chunkBytes: number): Generator<Buffer> {
    // Most readings want only the first lines, so the first chunk is small.
    let buffer = Buffer.allocUnsafe(Math.min(FIRST_CHUNK_BYTES, chunkBytes));
    for (let offset = from; offset < this.size;) {
      const length = readSync(this.descriptor, buffer, 0, Math.min(buffer.length, this.size - offset), offset);
      if (length === 0) return;
      yield buffer.subarray(0, length);
      offset += length;
      const wanted = Math.min(chunkBytes, this.size - offset);
      if (wanted > buffer.length) buffer = Buffer.allocUnsafe(wanted);
    }
  }

  private *unpacked(): Generator<Buffer> {
    const ready: Buffer[] = [];
    let total = 0;
    const stream = new Decompress((bytes) => ready.push(Buffer.from(bytes)));
    const push = (bytes: Uint8Array, last: boolean): Buffer[] => {
      try {
        stream.push(bytes, last);
      } catch (error) {
        throw new MalformedFile({ file: this.file, message: `its compression is damaged (${describeCause(error)})` });
      }
      for (const chunk of ready) total += chunk.length;
      if (total > MAX_TRANSCRIPT_BYTES) throw this.tooLarge();
      return ready.splice(0);
    };
    for (const chunk of this.stored(0, COMPRESSED_CHUNK_BYTES)) yield* push(new Uint8Array(chunk), false);
    yield* push(new Uint8Array(), true);
  }

  private bytesAt(offset: number, length: number): Buffer {
    const buffer = Buffer.alloc(length);
    return buffer.subarray(0, readSync(this.descriptor, buffer, 0, length, offset));
  }

  private tooLarge(): MalformedFile {
    return new MalformedFile({ file: this.file, message: `it is larger than ${describeLimit(MAX_TRANSCRIPT_BYTES)}` });
  }
}

function encodingOf(head: Buffer): 'utf-8' | 'utf-16le' | 'utf-16be' | 'zstd' {
  if (head.length < 4) return 'utf-8';
  if (head.readUInt32LE(0) === ZSTD_MAGIC) return 'zstd';
  if ((head[0] === 0xff && head[1] === 0xfe) || (head[0] === 0x7b && head[1] === 0)) return 'utf-16le';
  return (head[0] === 0xfe && head[1] === 0xff) || (head[0] === 0 && head[1] === 0x7b) ? 'utf-16be' : 'utf-8';
}
