import { join } from 'node:path';
import * as vscode from 'vscode';
import { CHANGE_STAMP, pathWithin, readText } from '../../core/app';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { watchFile } from '../shell/watch-file';

/** Keeps the views true when another window, a hook or the command line changes a store, or a person edits it. */
export function watchStores(forge: Forge): void {
  forge.watchFolders((folder) => watchStamp(forge, folder));
  forge.own(
    vscode.workspace.onDidSaveTextDocument(({ uri }) => {
      const folder = forge.folders.all.find(({ storePath }) => pathWithin(storePath, uri.fsPath) !== undefined);
      if (folder) forge.change('republish', undefined, { folder }).catch((error: unknown) => forge.logError(error));
    }),
  );
}

function watchStamp(forge: Forge, folder: Folder): vscode.Disposable {
  const stamp = join(folder.storePath, CHANGE_STAMP);
  return watchFile(stamp, () => {
    // This window has already announced its own changes.
    if (Number(readText(stamp)) !== process.pid) forge.announceChange(folder);
  });
}
