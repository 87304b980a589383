import { join } from 'node:path';
import * as vscode from 'vscode';
import { CHANGE_STAMP, pathWithin, readText } from '../../core/app';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';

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
  const watcher = vscode.workspace.createFileSystemWatcher(
    new vscode.RelativePattern(vscode.Uri.file(folder.storePath), CHANGE_STAMP),
  );
  const announce = (): void => {
    // This window has already announced its own changes.
    if (Number(readText(join(folder.storePath, CHANGE_STAMP))) !== process.pid) forge.announceChange(folder);
  };
  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange(announce),
    watcher.onDidCreate(announce),
    watcher.onDidDelete(announce),
  );
}
