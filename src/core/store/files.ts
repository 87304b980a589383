import { readFileSync, readdirSync, statSync, type Dirent } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { compareText } from '../text/format';
import { MalformedFile, errorCode } from './errors';

/** The largest file that is read whole. Transcripts are streamed and have limits of their own. */
export const MAX_FILE_BYTES = 256 * 1024 * 1024;

/** The name under which `replaceFile` writes, which stays when it is killed. Its group is the file's own name. */
export const PARTIAL = /^(.+)\.[1-9]\d*-(?:0|[1-9]\d*)\.partial$/;

/** Reads a text file as people save it: UTF-8 or UTF-16, with or without a mark. Undefined when it does not exist. */
export function readText(file: string, maxBytes = MAX_FILE_BYTES): string | undefined {
  return ifPresent(() => {
    const stats = statSync(file);
    if (!stats.isFile()) throw new MalformedFile({ file, message: 'it is not a regular file' });
    if (stats.size > maxBytes) {
      throw new MalformedFile({ file, message: `it is larger than the limit of ${maxBytes / 2 ** 20} MB` });
    }
    return decodeText(readFileSync(file));
  });
}

/** Bytes that are not valid UTF-8 are taken for Windows-1252, which is what older Windows editors save. */
export function decodeText(bytes: Buffer): string {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes);
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return new TextDecoder('utf-16be').decode(bytes);
  const text = new TextDecoder().decode(bytes);
  // A torn write damages one character of a UTF-8 file; the rest of it must still read as UTF-8.
  const legacy = text.includes('\ufffd') && !/[\u0080-\ufffc]/.test(text);
  return legacy ? new TextDecoder('windows-1252').decode(bytes) : text;
}

/** A folder's entries in name order; none when it does not exist. */
export function listFolder(folder: string): Dirent[] {
  const entries = ifPresent(() => readdirSync(folder, { withFileTypes: true })) ?? [];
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
