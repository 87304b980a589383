import { isUtf8 } from 'node:buffer';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, pathWithin } from '../../base';
import type { Project } from '../../store';

const MAX_FILE_BYTES = 1024 * 1024;

/** The files below a folder of the project. `text` is null for a link, and for what is too large or is not text. */
export function filesBelow(project: Project, folder: string): { path: string; text: string | null }[] {
  if (!pathWithin(project.root, join(project.root, folder))) return [];
  return listFolder(join(project.root, folder)).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : filesBelow(project, path);
    const file = join(project.root, path);
    const bytes = entry.isFile() && statSync(file).size <= MAX_FILE_BYTES ? readFileSync(file) : undefined;
    return { path, text: bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : null };
  });
}
