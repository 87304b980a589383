// Apart from the store, so that hooks can check the format without loading zod.

/** Raise this, and add a migration, when a stored file changes in a way that this version would misread. */
export const STORE_FORMAT = 1;

export const FORMAT_FILE = 'store.json';

export const FORMAT_TEXT = `{ "format": ${STORE_FORMAT} }\n`;

/** The format that the file names. It is found even in a damaged file, so that a newer store is never written to. */
export function formatIn(text: string): number | undefined {
  const named = [...text.matchAll(/\bformat["']?\s*:\s*["']?(\d+(?:\.\d+)?)/g)].map(([, number]) => Number(number));
  return named.length > 0 ? Math.max(...named) : undefined;
}

/** Whether the text is what an interrupted write or a power cut leaves of Forge's own, so that replacing it loses nothing. */
export function isCutFormatFile(text: string): boolean {
  const bare = (whole: string): string => whole.replace(/[\s\0]/g, '');
  return bare(FORMAT_TEXT).slice(0, -1).startsWith(bare(text));
}
