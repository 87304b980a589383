import { readFileSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { compareText } from '../text/format';
import { MalformedFile, errorCode } from '../errors';
import { whenFree } from './in-use';

/** The largest file that is read whole. Transcripts are streamed and have limits of their own. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;

/**
 * Reads UTF-8, or what its byte order mark names. Undefined when the file does not exist. A file that is not valid
 * text is refused, so that nobody rewrites it with characters lost. A last character that was cut in half is left out.
 */
export function readText(file: string, maxBytes = MAX_FILE_BYTES): string | undefined {
  const bytes = readBytes(file, maxBytes);
  return bytes && decodeText(bytes, file);
}

/** For logs, where a torn line must cost only itself, and for files that are only searched. */
export function readLossily(file: string): string | undefined {
  const bytes = readBytes(file, MAX_FILE_BYTES);
  return bytes && decoderFor(bytes).decode(bytes);
}

export function decodeText(bytes: Buffer, file: string): string {
  try {
    return decoderFor(bytes, { fatal: true }).decode(bytes, { stream: true });
  } catch {
    throw new MalformedFile({ file, message: 'it is not valid UTF-8 text. Save it as UTF-8' });
  }
}

/** The one place that turns bytes into text. `head` is how the file begins. */
export function decoderFor(head: Buffer, options?: TextDecoderOptions): TextDecoder {
  return new TextDecoder(getBOMEncoding(head) ?? 'utf-8', options);
}

function readBytes(file: string, maxBytes: number): Buffer | undefined {
  return ifPresent(() => {
    const stats = whenFree(() => statSync(file));
    if (!stats.isFile()) throw new MalformedFile({ file, message: 'it is not a regular file' });
    if (stats.size > maxBytes) {
      throw new MalformedFile({ file, message: `it is larger than the limit of ${maxBytes / 2 ** 20} MB` });
    }
    return whenFree(() => readFileSync(file));
  });
}

/** A folder's entries in name order; none when it does not exist. */
export function listFolder(folder: string): Dirent[] {
  const entries = ifPresent(() => whenFree(() => readdirSync(folder, { withFileTypes: true }))) ?? [];
  return entries.sort((left, right) => compareText(left.name, right.name));
}

/** Runs a file operation, giving undefined instead of an error when the path does not exist. */
export function ifPresent<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (errorCode(error) === 'ENOENT' || errorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** The path from `folder` to `path` with forward slashes, or undefined when `path` is outside it. Links are not followed. */
export function pathWithin(folder: string, path: string): string | undefined {
  const inner = relative(folder, path);
  return inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.split(sep).join('/');
}

/** On Windows, letter case does not count: the editor spells a drive `c:`, and the command line `C:`. */
export function isSamePath(left: string, right: string): boolean {
  return pathWithin(left, right) === '';
}
