import * as vscode from 'vscode';
import { Coalesced } from '../shell/coalesced';
import { isInUse, isScanned } from '../shell/folders';
import type { Forge } from '../shell/forge';

/** Lets the views and the page that is in front load first. */
const DELAY_MS = 200;

/** Keeps the context keys by which the palette and the menus list only the commands that apply. */
export function registerPalette(forge: Forge): void {
  let known: Record<string, boolean> = {};

  async function update(): Promise<void> {
    const folder = forge.folders.current;
    // A project that Forge was never used in starts no worker.
    const applies = folder && isInUse(folder) ? await forge.read('whatApplies', undefined, { folder }) : {};
    for (const name of Object.keys({ ...known, ...applies }))
      if (known[name] !== applies[name])
        void vscode.commands.executeCommand('setContext', `forge.has.${name}`, applies[name]);
    known = applies;
  }
  const updating = forge.own(new Coalesced(DELAY_MS, update, (error) => forge.logError(error)));

  function refresh(): void {
    const folder = forge.folders.current;
    void vscode.commands.executeCommand('setContext', 'forge.scanned', folder !== undefined && isScanned(folder));
    updating.request();
  }
  forge.own(forge.onDidChange(refresh));
  setImmediate(refresh);
}
