import { statSync } from 'node:fs';
import { join, relative } from 'node:path';
import { ifPresent, listFolder, shortHash } from '../../base';
import type { Repository } from '../../store';
import { CHECKPOINT_PLACES, isCheckpointRef } from './checkpoint-refs';

const SHARED = ['packed-refs', 'refs/stash', 'logs/refs/stash', 'refs/remotes/origin/HEAD', 'shallow', 'config'];
const PER_WORKTREE = ['HEAD', 'logs/HEAD', 'reftable/tables.list'];

/**
 * Changes whenever a branch, a tag, the stash or any worktree's HEAD does, and is the same from every worktree.
 * It comes from file stats alone, so finding that nothing happened starts no process.
 */
export function historyFingerprint({ commonDir }: Repository): string {
  const gitDirs = [commonDir, ...linkedWorktrees(commonDir).map((name) => join(commonDir, 'worktrees', name))];
  return statsHash([
    ...SHARED.map((name) => join(commonDir, name)),
    ...gitDirs.flatMap((gitDir) => PER_WORKTREE.map((name) => join(gitDir, name))),
    ...filesBelow(join(commonDir, 'refs/heads')).filter((file) => !isCheckpointRef(refAt(commonDir, file))),
    ...filesBelow(join(commonDir, 'refs/tags')),
  ]);
}

/** Changes whenever a checkpoint ref does, local or remote-tracking. */
export function checkpointFingerprint(repository: Repository): string {
  const names = ['packed-refs', 'reftable/tables.list', ...looseCheckpointRefs(repository)];
  return statsHash(names.map((name) => join(repository.commonDir, name)));
}

/** The checkpoint refs that have a file of their own. */
export function looseCheckpointRefs({ commonDir }: Repository): string[] {
  return CHECKPOINT_PLACES.flatMap((folder) => filesBelow(join(commonDir, folder)))
    .map((file) => refAt(commonDir, file))
    .filter(isCheckpointRef);
}

/** Changes when one of these objects may have arrived or been mended, by itself or in a pack. */
export function objectsFingerprint({ commonDir }: Repository, ids: readonly string[]): string {
  const names =
    ids.length === 0 ? [] : ['pack', 'info/alternates', ...ids.map((id) => `${id.slice(0, 2)}/${id.slice(2)}`)];
  return statsHash(names.map((name) => join(commonDir, 'objects', name)));
}

/** Changes when git stages or restores files in this worktree. */
export function indexFingerprint({ gitDir }: Repository): string {
  return statsHash([join(gitDir, 'index')]);
}

/** The names under which git keeps its linked worktrees. */
export function linkedWorktrees(commonDir: string): string[] {
  return listFolder(join(commonDir, 'worktrees'))
    .filter((entry) => entry.isDirectory())
    .map((entry) => entry.name);
}

function statsHash(files: string[]): string {
  const stats = files.map((file) => {
    // Git replaces a ref by renaming, so the inode tells two writes apart where the clock is coarse.
    const found = ifPresent(() => statSync(file, { bigint: true, throwIfNoEntry: false }));
    return found ? `${file} ${found.ino} ${found.size} ${found.mtimeNs}` : '';
  });
  return shortHash(stats.join('\n'));
}

function refAt(commonDir: string, file: string): string {
  return relative(commonDir, file).replaceAll('\\', '/');
}

function filesBelow(folder: string): string[] {
  return listFolder(folder)
    .filter((entry) => !entry.name.endsWith('.lock'))
    .flatMap((entry) => (entry.isDirectory() ? filesBelow(join(folder, entry.name)) : join(folder, entry.name)));
}
