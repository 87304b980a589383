import { setImmediate as nextTurn } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Folder } from './folders';
import type { Forge } from './forge';
import type { PageDefinition } from './page';
import type { PageHost } from './page-host';

export interface OpenPage {
  (subject: string, folder?: Folder): Promise<void>;
  /** The subject of the page, while it is the active editor. */
  inFront(): string | undefined;
}

/**
 * Registers the page built from `webview-ui/<script>/main.tsx`, and gives the function that opens it. One panel is reused.
 * `define` should import its module dynamically, which keeps zod out of activation.
 */
export function registerPage<State, Message>(
  forge: Forge,
  name: string,
  define: () => Promise<PageDefinition<State, Message>>,
  script = name,
): OpenPage {
  const viewType = `forge.${name}`;
  let host: Promise<PageHost<State, Message>> | undefined;
  let loaded: PageHost<State, Message> | undefined;

  function adopt(panel: vscode.WebviewPanel): Promise<PageHost<State, Message>> {
    panel.onDidDispose(() => (host = loaded = undefined));
    host = Promise.all([import('./page-host'), define()]).then(
      ([{ PageHost }, definition]) => (loaded = new PageHost(forge, script, panel, definition)),
    );
    return host;
  }

  forge.own(
    vscode.window.registerWebviewPanelSerializer(viewType, {
      async deserializeWebviewPanel(panel, saved: unknown) {
        // A hidden panel is restored only when it is first shown, and by then another may have been opened.
        if (host) panel.dispose();
        else await (await adopt(panel)).restore(saved);
      },
    }),
  );
  const openPage = async (subject: string, folder = forge.folder): Promise<void> => {
    // The first page loads zod. Done in a turn of its own, before the panel competes for the processor, it blocks least.
    await import('./page-host');
    await nextTurn();
    const open = await (host ??
      adopt(vscode.window.createWebviewPanel(viewType, 'Forge', vscode.ViewColumn.Active, { enableFindWidget: true })));
    await open.reveal(folder, subject);
  };
  return Object.assign(openPage, { inFront: () => loaded?.subjectInFront });
}
