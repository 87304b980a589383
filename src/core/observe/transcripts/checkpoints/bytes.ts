import { MalformedFile, sum } from '../../../base';
import { readBlobStart, readObjects, type GitPlace } from '../../git/raw';
import type { Bytes } from '../chunks';
import { MAX_BLOB_BYTES, describeLimit } from '../limits';

/** One copy of a transcript in git. */
export interface InGit {
  git: GitPlace;
  /** What its agent would call the file, from which some readers take the conversation's id. */
  name: string;
  /** When the checkpoint was made. */
  at: string;
  /** `bytes` are there when the blob was read ahead. */
  blobs: { id: string; size: number; bytes?: Buffer }[];
}

/** Starting git costs more than reading a usual conversation, so this much is read at once. */
export const READ_AHEAD_BYTES = 8 * 2 ** 20;

/** Enough for the records that say which conversation a transcript is. */
const HEAD_BYTES = 256 * 1024;
const LINE_BREAK = Buffer.from('\n');

/** The first few of these copies, each with its bytes. It stops at a large one, which is read when it is needed. */
export function readAhead(copies: readonly InGit[]): Map<InGit, InGit> {
  const chosen: InGit[] = [];
  let room = READ_AHEAD_BYTES;
  for (const copy of copies) {
    const size = sum(copy.blobs.map((blob) => blob.size));
    if (size > READ_AHEAD_BYTES || room <= 0) break;
    chosen.push(copy);
    room -= size;
  }
  const ids = chosen.flatMap(({ blobs }) => blobs.map(({ id }) => id));
  const read = chosen[0] && readObjects(chosen[0].git, ids);
  return new Map(
    chosen.map((copy) => [
      copy,
      { ...copy, blobs: copy.blobs.map((blob) => ({ ...blob, bytes: read?.get(blob.id) })) },
    ]),
  );
}

/** The blobs as one file, with the line break that Entire leaves out between them. One is in memory at a time. */
export function bytesInGit({ git, name, at, blobs }: InGit, headOnly = false): Bytes {
  if (blobs.some(({ size }) => size > MAX_BLOB_BYTES))
    throw new MalformedFile({ file: name, message: `it is a blob larger than ${describeLimit(MAX_BLOB_BYTES)}` });
  let held: { id: string; bytes: Buffer } | undefined;
  const sliceAt = (offset: number, length: number): Buffer => {
    let start = offset;
    for (const { id, size, bytes } of blobs) {
      if (start === size) return LINE_BREAK;
      if (start < size) {
        if (bytes) return bytes.subarray(start, start + length);
        const isHeld = held?.id === id && held.bytes.length >= Math.min(size, start + length);
        const wanted = headOnly && start + length <= HEAD_BYTES ? Math.min(size, HEAD_BYTES) : size;
        if (!held || !isHeld) held = { id, bytes: readBlobStart(git, id, wanted) };
        return held.bytes.subarray(start, start + length);
      }
      start -= size + 1;
    }
    return Buffer.alloc(0);
  };
  const size = sum(blobs.map((blob) => blob.size + 1)) - 1;
  return {
    size,
    modifiedAt: at,
    read(buffer, offset, length) {
      const wanted = Math.min(length, size - offset);
      if (wanted <= 0) return 0;
      // A first look need not wait for a whole chunk.
      return sliceAt(offset, headOnly && offset < HEAD_BYTES ? Math.min(wanted, HEAD_BYTES - offset) : wanted).copy(
        buffer,
      );
    },
    close: () => (held = undefined),
  };
}
