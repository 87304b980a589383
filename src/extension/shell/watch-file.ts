import { existsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';

/**
 * Calls `onChange` when a file is written or deleted. The editor misses what is made together with its folder, so until
 * the folder exists, the nearest one above it is watched.
 */
export function watchFile(file: string, onChange: () => void): vscode.Disposable {
  let watcher: vscode.FileSystemWatcher | undefined;
  let watched: string | undefined;

  function start(): void {
    let target = file;
    while (!existsSync(dirname(target)) && dirname(target) !== target) target = dirname(target);
    if (target === watched) return;
    watched = target;
    watcher?.dispose();
    watcher = vscode.workspace.createFileSystemWatcher(
      new vscode.RelativePattern(vscode.Uri.file(dirname(target)), basename(target)),
    );
    for (const event of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) event(notice);
  }

  function notice(): void {
    const isOnFile = watched === file;
    start();
    if (isOnFile || existsSync(file)) onChange();
  }

  start();
  return new vscode.Disposable(() => watcher?.dispose());
}
