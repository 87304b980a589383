import { watch, type FSWatcher } from 'node:fs';
import { join, posix } from 'node:path';
import type * as vscode from 'vscode';
import { SHARED_FOLDER, ifPresent, sharedFiles, sharedStamp, unique } from '../../core/app';
import { Coalesced } from '../shell/coalesced';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';

/** A pull writes many files at once. */
const SETTLE_MS = 200;

/** Keeps the views true to the shared lessons after a pull, a change of branch or an edit. */
export function watchSharedLessons(forge: Forge): void {
  forge.watchFolders((folder) => watchProject(forge, folder));
}

/** On Linux the editor's watcher stays deaf to a folder that was made together with its parent, as a first pull makes this one. */
function watchProject(forge: Forge, folder: Folder): vscode.Disposable {
  const { root } = folder;
  let watchers: FSWatcher[] = [];
  // The views may have been drawn before the first look, so any file counts as a change then.
  let stamp = '';
  const stop = (): void => watchers.forEach((watcher) => watcher.close());
  const look = async (): Promise<void> => {
    stop();
    const places = ['.', posix.dirname(SHARED_FOLDER), SHARED_FOLDER, ...sharedFiles(root).map(posix.dirname)];
    const again = (): void => looking.request();
    watchers = unique(places).flatMap(
      (place) => ifPresent(() => watch(join(root, place), again).on('error', again)) ?? [],
    );
    const earlier = stamp;
    stamp = sharedStamp(root);
    if (stamp !== earlier) forge.announceChange(folder);
  };
  const looking = new Coalesced(SETTLE_MS, look, (error) => forge.logError(error));
  looking.request();
  return {
    dispose() {
      looking.dispose();
      stop();
    },
  };
}
