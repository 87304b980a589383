import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describeCause, listFolder } from '../../base';
import type { Skipped } from '../../observe';

export interface SourceFile {
  file: string;
  /** From the imported folder's own name down, with forward slashes. */
  path: string;
}

/** The folders at a repository's root in which those systems keep data. The rest is the project's code. */
const DATA_FOLDERS =
  /^(?:\.forge|meta|world|agents|core|brain|_logs|memory|chronicle|forge|cartographer|trajectories|quality-gate|cairn|plugins|skills|\.claude|\.agents)$/;
const NEVER = /^(?:\.git|node_modules|\.DS_Store)$/;

/** Every file that could hold something to import. Links are not followed, since they could lead anywhere. */
export function walkSource(folder: string, skipped: Skipped[], isStore = false, path = basename(folder)): SourceFile[] {
  const isRepository = !isStore && existsSync(join(folder, '.git'));
  try {
    return listFolder(folder).flatMap((entry) => {
      const source = { file: join(folder, entry.name), path: `${path}/${entry.name}` };
      const skip = (reason: string): [] => (skipped.push({ file: source.file, reason }), []);
      if (NEVER.test(entry.name)) return [];
      if (entry.isSymbolicLink()) return skip('it is a link');
      if (!entry.isDirectory()) return source;
      if (isRepository && !DATA_FOLDERS.test(entry.name)) return skip('it is not a folder of a known store');
      return walkSource(source.file, skipped, isStore, source.path);
    });
  } catch (error) {
    skipped.push({ file: folder, reason: describeCause(error) });
    return [];
  }
}
