const MB = 2 ** 20;

/** A record with pasted images reaches about 20 MB. A longer line is counted as skipped and never held in memory. */
export const MAX_LINE_BYTES = 64 * MB;

/** A transcript that is one JSON document has to be parsed whole. */
export const MAX_DOCUMENT_BYTES = 128 * MB;

/** A blob in git is held in memory whole. Entire starts another at 50 MB. */
export const MAX_BLOB_BYTES = 128 * MB;

/** Codex rollouts of 2 GB are reported. The limit also applies to what a compressed file unpacks to. */
export const MAX_TRANSCRIPT_BYTES = 8192 * MB;

/** Real records nest a few dozen levels at most. */
export const MAX_RECORD_NESTING = 10_000;

/** A file in which this many lines pass without one that an agent would write is something else. */
export const MAX_UNKNOWN_LINES = 200;

export function describeLimit(bytes: number): string {
  return bytes >= 1024 * MB ? `the limit of ${bytes / 1024 / MB} GB` : `the limit of ${bytes / MB} MB`;
}
