import * as vscode from 'vscode';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';

/** What the editor remembers of a person's visits to one project's overview. */
export interface Memory {
  visits?: unknown;
  /** The steps to which they said Not Now, each as its kind and its subject. */
  skipped: string[];
}

const remembered = new vscode.EventEmitter<void>();
export const onDidRemember = remembered.event;

export function memoryOf({ context }: Forge, { storePath }: Folder): Memory {
  return context.workspaceState.get(`overview ${storePath}`, { skipped: [] });
}

export async function remember(forge: Forge, folder: Folder, change: Partial<Memory>): Promise<void> {
  await forge.context.workspaceState.update(`overview ${folder.storePath}`, { ...memoryOf(forge, folder), ...change });
  remembered.fire();
}
