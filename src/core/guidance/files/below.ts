import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, pathWithin } from '../../base';

const MAX_FILE_BYTES = 1024 * 1024;

/** The entries below a folder of the project. A link is listed as no file, and is not followed. */
export function filesBelow(root: string, folder: string): { path: string; isFile: boolean }[] {
  if (pathWithin(root, join(root, folder)) === undefined) return [];
  return listFolder(join(root, folder)).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : filesBelow(root, path);
    return { path, isFile: entry.isFile() };
  });
}

/** `text` is null for a link, and for what is too large or is not text. */
export function textsBelow(root: string, folder: string): { path: string; text: string | null }[] {
  return filesBelow(root, folder).map(({ path, isFile }) => {
    const file = join(root, path);
    const bytes = isFile && statSync(file).size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
    return { path, text: bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : null };
  });
}
