import { join } from 'node:path';
import { pathWithin, readText, shortHash } from '../../base';
import { historyFingerprint, runGit } from '../../observe';
import type { Project } from '../../store';
import { findReadded, readRevertIndex, type Readded, type RevertIndex } from './readded';

const MAX_BYTES = 2 * 1024 * 1024;

export interface WorkingTreeQuery {
  /** Every file that has reverted lines, when left out. */
  paths?: string[];
  /** The text of files with unsaved edits, by path. */
  unsaved: Record<string, string>;
}

/** Where the working tree has reverted code that HEAD does not. */
export async function findReaddedInWorkingTree(
  project: Project,
  { paths, unsaved }: WorkingTreeQuery,
): Promise<(Readded & { path: string })[]> {
  const index = readRevertIndex(project.store.root);
  const found: (Readded & { path: string })[] = [];
  for (const path of paths ?? index.keys()) {
    const file = join(project.root, path);
    if (!index.has(path) || pathWithin(project.root, file) === undefined) continue;
    const readded = findReadded(index, path, unsaved[path] ?? readIfPossible(file));
    // A branch that began before the revert has had these lines all along.
    const committed = readded.length > 0 ? await lessonsAtHead(project, index, path) : [];
    found.push(...readded.filter(({ lessonId }) => !committed.includes(lessonId)).map((each) => ({ ...each, path })));
  }
  return found;
}

/** A file that is gone, unreadable or huge brings nothing back. */
function readIfPossible(file: string): string {
  try {
    return readText(file, MAX_BYTES) ?? '';
  } catch {
    return '';
  }
}

/** Cached until the history changes, so that typing in the file starts no git. */
async function lessonsAtHead(project: Project, index: RevertIndex, path: string): Promise<string[]> {
  const { repository, store } = project;
  if (!repository) return [];
  const name = `git/head/${shortHash(repository.gitDir, path)}`;
  const key = shortHash(historyFingerprint(repository), JSON.stringify(index.get(path)));
  const cached = store.readCache<string[]>(name, key);
  if (cached) return cached;
  const text = await runGit(project, ['cat-file', 'blob', `HEAD:${path}`], { answers: [128] });
  const lessonIds = findReadded(index, path, text).map(({ lessonId }) => lessonId);
  store.writeCache(name, key, lessonIds);
  return lessonIds;
}
