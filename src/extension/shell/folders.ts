import { existsSync, realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import * as vscode from 'vscode';
import {
  SCAN_FILE,
  SHARED_FOLDER,
  defaultStorePath,
  ifPresent,
  locate,
  pathWithin,
  type Location,
} from '../../core/app';
import { readSettings } from './settings';

/** A folder of the workspace, with the project that it belongs to. */
export interface Folder extends Location {
  /** The workspace folder's own path, which identifies it. */
  path: string;
  storePath: string;
}

const CHOSEN = 'chosenFolder';

/** The workspace's projects. The views and commands follow one of them at a time. */
export class Folders implements vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  /** The list, the current folder or a folder's store changed. */
  readonly onDidChange = this.changed.event;
  private readonly subscriptions: vscode.Disposable;
  private located: Folder[] | undefined;

  constructor(private readonly memory: vscode.Memento) {
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      vscode.workspace.onDidChangeWorkspaceFolders(() => this.relocate()),
      vscode.workspace.onDidGrantWorkspaceTrust(() => this.relocate()),
      vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('forge') && this.relocate()),
    );
  }

  /** One entry for each project: two workspace folders in one worktree count once. */
  get all(): Folder[] {
    this.located ??= (vscode.workspace.workspaceFolders ?? [])
      .flatMap(({ uri }) => (uri.scheme === 'file' && ifPresent(() => describe(uri.fsPath))) || [])
      .filter((folder, index, folders) => folders.findIndex((other) => other.root === folder.root) === index);
    return this.located;
  }

  get current(): Folder | undefined {
    return this.at(this.memory.get<string>(CHOSEN)) ?? this.all[0];
  }

  at(path: string | undefined): Folder | undefined {
    return this.all.find((folder) => folder.path === path);
  }

  /** The project that holds a file, and the file's path inside it with forward slashes. */
  holding(uri: vscode.Uri): { folder: Folder; path: string } | undefined {
    const workspaceFolder = uri.scheme === 'file' ? vscode.workspace.getWorkspaceFolder(uri) : undefined;
    if (!workspaceFolder) return undefined;
    const base = workspaceFolder.uri.fsPath;
    const real = join(ifPresent(() => realpathSync.native(base)) ?? base, relative(base, uri.fsPath));
    for (const folder of this.all.toSorted((left, right) => right.root.length - left.root.length)) {
      const path = pathWithin(folder.root, real);
      if (path !== undefined) return { folder, path };
    }
    return undefined;
  }

  async choose(folder: Folder): Promise<void> {
    if (folder.path === this.current?.path) return;
    await this.memory.update(CHOSEN, folder.path);
    this.changed.fire();
  }

  /** Looks again, as is needed after `git init`. */
  relocate(): void {
    this.located = undefined;
    this.changed.fire();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}

/** Whether the user has scanned the project yet. Until then Forge reads nothing and starts no worker. */
export function isScanned(folder: Folder): boolean {
  return existsSync(join(folder.storePath, SCAN_FILE));
}

/** Whether Forge has anything to read: a store, which a landmine can make before the first scan, or the team's lessons. */
export function isInUse({ storePath, root }: Folder): boolean {
  return [storePath, join(root, SHARED_FOLDER)].some((place) => existsSync(place));
}

function describe(path: string): Folder {
  const location = locate(path);
  return { ...location, path, storePath: readSettings(path).storePath || defaultStorePath(location, process.env) };
}
