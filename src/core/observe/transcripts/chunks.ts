import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { Decompress } from 'fzstd';
import { MalformedFile, decoderFor, describeCause, sha256 } from '../../base';
import { MAX_TRANSCRIPT_BYTES, describeLimit } from './limits';

const FIRST_CHUNK_BYTES = 32 * 1024;
const CHUNK_BYTES = 1024 * 1024;
/** Small, because everything that one piece of compressed input unpacks to is in memory at once. */
const COMPRESSED_CHUNK_BYTES = 4096;
const SEAM_BYTES = 2048;
const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);

/** Where a transcript's bytes come from. */
export interface Bytes {
  size: number;
  modifiedAt: string;
  /** Gives how many it put at the start of the buffer, which may be fewer than asked for. */
  read(buffer: Buffer, offset: number, length: number): number;
  close(): void;
}

function bytesOnDisk(file: string): Bytes {
  // Without this flag, opening a named pipe would wait for a writer.
  const descriptor = openSync(file, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  const close = (): void => closeSync(descriptor);
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new MalformedFile({ file, message: 'it is not a regular file' });
    const read: Bytes['read'] = (buffer, offset, length) => readSync(descriptor, buffer, 0, length, offset);
    return { size: stats.size, modifiedAt: stats.mtime.toISOString(), read, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** An open transcript, read as UTF-8 whether it is compressed or has a byte order mark. */
export class TranscriptFile {
  readonly size: number;
  readonly modifiedAt: string;
  private readonly head: Buffer;

  constructor(
    readonly file: string,
    private readonly bytes: Bytes = bytesOnDisk(file),
  ) {
    this.size = bytes.size;
    this.modifiedAt = bytes.modifiedAt;
    try {
      if (this.size > MAX_TRANSCRIPT_BYTES) throw this.tooLarge();
      this.head = this.bytesAt(0, 4);
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Whether offsets in the text are offsets in the file, so that reading can start in the middle. */
  get seekable(): boolean {
    return !this.isCompressed && !getBOMEncoding(this.head);
  }

  /** Identifies what comes before an offset by its two ends, to tell a file that grew from one that was rewritten. */
  seam(offset: number): string {
    const length = Math.min(offset, SEAM_BYTES);
    return sha256(Buffer.concat([this.bytesAt(0, length), this.bytesAt(offset - length, length)])).slice(0, 16);
  }

  /** Each chunk is valid only until the next is asked for. What is appended meanwhile is left for the next reading. */
  *chunks(from = 0): Generator<Buffer> {
    if (this.isCompressed) yield* this.unpacked();
    else if (this.seekable) yield* this.stored(from, CHUNK_BYTES);
    else {
      const decoder = decoderFor(this.head);
      for (const chunk of this.stored(0, CHUNK_BYTES)) yield Buffer.from(decoder.decode(chunk, { stream: true }));
    }
  }

  close(): void {
    this.bytes.close();
  }

  private get isCompressed(): boolean {
    return this.head.equals(ZSTD_MAGIC);
  }

  private *stored(from: number, chunkBytes: number): Generator<Buffer> {
    // Most readings want only the first lines, so the first chunk is small.
    let buffer = Buffer.allocUnsafe(Math.min(FIRST_CHUNK_BYTES, chunkBytes));
    for (let offset = from; offset < this.size;) {
      const length = this.bytes.read(buffer, offset, Math.min(buffer.length, this.size - offset));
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
    return buffer.subarray(0, this.bytes.read(buffer, offset, length));
  }

  private tooLarge(): MalformedFile {
    return new MalformedFile({ file: this.file, message: `it is larger than ${describeLimit(MAX_TRANSCRIPT_BYTES)}` });
  }
}
