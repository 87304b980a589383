import { MAX_LINE_BYTES } from './limits';

export interface Line {
  /** Without its line break, and valid only until the next line is asked for. Undefined when it is over the limit. */
  bytes: Buffer | undefined;
  /** The offset just past it. */
  end: number;
  /** False for a last line that has no line break, which its writer may not have finished. */
  ended: boolean;
}

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** Splits chunks that start at offset `from` into lines, without decoding them. */
export function* splitLines(chunks: Iterable<Buffer>, from = 0, maxBytes = MAX_LINE_BYTES): Generator<Line> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  let offset = from;
  let separator: number | undefined;
  const completed = (rest: Buffer): Buffer | undefined => {
    if (heldBytes === 0) return rest.length > maxBytes ? undefined : rest;
    const bytes = heldBytes + rest.length > maxBytes ? undefined : Buffer.concat([...held, rest]);
    held = [];
    heldBytes = 0;
    return bytes;
  };
  for (const chunk of chunks) {
    separator ??= separatorIn(chunk);
    let start = 0;
    for (let end; (end = chunk.indexOf(separator ?? LINE_FEED, start)) >= 0; start = end + 1) {
      yield { bytes: completed(chunk.subarray(start, end)), end: offset + end + 1, ended: true };
    }
    heldBytes += chunk.length - start;
    if (heldBytes > maxBytes) held = [];
    else if (start < chunk.length) held.push(Buffer.from(chunk.subarray(start)));
    offset += chunk.length;
  }
  if (heldBytes > 0) yield { bytes: completed(Buffer.alloc(0)), end: offset, ended: false };
}

/** Lines end at a line feed, unless the file was saved with carriage returns alone. */
function separatorIn(chunk: Buffer): number | undefined {
  if (chunk.includes(LINE_FEED)) return LINE_FEED;
  return chunk.subarray(0, -1).includes(CARRIAGE_RETURN) ? CARRIAGE_RETURN : undefined;
}
