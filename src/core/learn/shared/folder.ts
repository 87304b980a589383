// Hooks and the extension host load this, so nothing that it imports may load zod.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { ifPresent, listFolder } from '../../base';

export const SHARED_FOLDER = '.forge/lessons';

/** The files of the lessons that a team shares, from the project's root and in order. A `README.md` explains the folder. */
export function sharedFiles(root: string, folder = SHARED_FOLDER): string[] {
  return listFolder(join(root, folder)).flatMap((entry) => {
    const path = `${folder}/${entry.name}`;
    if (entry.name.startsWith('.')) return [];
    if (entry.isDirectory()) return sharedFiles(root, path);
    return /\.md$/i.test(entry.name) && !/^readme\.md$/i.test(entry.name) ? path : [];
  });
}

/** Changes when one of the files does, comes or goes. Empty when there are none. */
export function sharedStamp(root: string): string {
  return sharedFiles(root)
    .map((path) => `${path} ${fileStamp(join(root, path))}`)
    .join('\n');
}

export function fileStamp(file: string): string {
  try {
    const stats = ifPresent(() => statSync(file));
    return `${stats?.ino} ${stats?.size} ${stats?.mtimeMs} ${stats?.ctimeMs}`;
  } catch {
    // Whoever reads the file says what is wrong with it.
    return 'unreadable';
  }
}
