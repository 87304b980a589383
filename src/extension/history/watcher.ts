import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { locate } from '../../core/app';
import { isScanned, type Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { Coalesced } from '../shell/coalesced';

/** Long enough for a commit's or a short rebase's many writes to end. */
const SETTLE_MS = 1500;
/** Git writes these without anything having happened to the history or the working tree. */
const NOISE = /\.lock$|[\\/](?:FETCH_HEAD|objects|gc\.\w+|fsmonitor[^\\/]*|\.watchman-cookie[^\\/]*)$/;

type Place = [folder: string, pattern: string];

/** Keeps every scanned project of the workspace up to date, unasked. It only listens; the scan decides what is new. */
export class Watcher implements vscode.Disposable {
  private readonly watches = new Map<string, ProjectWatch>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly forge: Forge) {
    let wasFocused = vscode.window.state.focused;
    const startUp = setImmediate(() => this.follow());
    this.subscriptions = vscode.Disposable.from(
      { dispose: () => clearImmediate(startUp) },
      forge.onDidChange(() => this.follow()),
      vscode.window.onDidChangeWindowState(({ focused }) => {
        if (focused && !wasFocused) this.watches.forEach((watch) => watch.rescan.request());
        wasFocused = focused;
      }),
      vscode.workspace.onDidSaveTextDocument(({ uri }) => {
        const folder = forge.folders.holding(uri)?.folder;
        if (folder?.repository) this.watches.get(keyOf(folder))?.noteSave.request();
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.watches.forEach((watch) => watch.dispose());
  }

  private follow(): void {
    const wanted = new Map(this.forge.folders.all.filter(isWatched).map((folder) => [keyOf(folder), folder]));
    for (const [key, watch] of this.watches) {
      if (wanted.has(key)) continue;
      watch.dispose();
      this.watches.delete(key);
    }
    for (const [key, folder] of wanted) {
      if (!this.watches.has(key)) this.watches.set(key, new ProjectWatch(this.forge, folder));
    }
  }
}

class ProjectWatch implements vscode.Disposable {
  readonly rescan: Coalesced;
  readonly noteSave: Coalesced;
  private readonly subscriptions: vscode.Disposable;

  constructor(forge: Forge, folder: Folder) {
    const onError = (error: unknown): void => forge.logError(error);
    const rescan = async (): Promise<void> => {
      // After `git init` there are other folders to watch, and the watch that replaces this one scans.
      if (locate(folder.path).repository?.gitDir !== folder.repository?.gitDir) forge.folders.relocate();
      else if (isScanned(folder)) await forge.change('rescanProject', undefined, { folder });
    };
    this.rescan = new Coalesced(SETTLE_MS, rescan, onError);
    this.noteSave = new Coalesced(SETTLE_MS, () => forge.read('noteSavedChanges', undefined, { folder }), onError);

    const onEvent = (uri: vscode.Uri): void => {
      if (!NOISE.test(uri.fsPath)) this.rescan.request();
    };
    this.subscriptions = vscode.Disposable.from(
      this.rescan,
      this.noteSave,
      ...placesOf(folder).flatMap(([base, pattern]) => {
        const files = vscode.workspace.createFileSystemWatcher(
          new vscode.RelativePattern(vscode.Uri.file(base), pattern),
        );
        return [files, files.onDidCreate(onEvent), files.onDidChange(onEvent), files.onDidDelete(onEvent)];
      }),
    );
    // This catches up on whatever happened while nothing was watching.
    this.rescan.request();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

function isWatched(folder: Folder): boolean {
  const enabled = vscode.workspace.getConfiguration('forge', vscode.Uri.file(folder.path)).get('watch', true);
  return enabled && vscode.workspace.isTrusted && isScanned(folder);
}

/** A watch is replaced when its store or the folders that it listens to change. */
function keyOf(folder: Folder): string {
  return [folder.path, folder.storePath, ...placesOf(folder).flat()].join('\0');
}

/** Each folder is watched by itself, because `files.watcherExclude` can silence a recursive watcher. */
function placesOf({ path, repository }: Folder): Place[] {
  if (!repository) return [[path, '.git']];
  const { gitDir, commonDir } = repository;
  const folders = [
    ...['', 'logs', 'reftable'].flatMap((name) => [join(gitDir, name), join(commonDir, name)]),
    ...['refs', 'refs/heads', 'refs/tags', 'logs/refs'].map((name) => join(commonDir, name)),
  ];
  return [...new Set(folders)].filter((folder) => existsSync(folder)).map((folder) => [folder, '*']);
}
