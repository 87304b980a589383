import { existsSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import * as vscode from 'vscode';
import { parseRef, pathWithin } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { registerPage } from '../shell/pages';

const COMMIT_SCHEME = 'forge-commit';

/** Registers the command that opens any piece of evidence at its source. */
export function registerEvidence(forge: Forge): void {
  const openConversation = registerPage(forge, 'conversation', async () =>
    (await import('./pages')).conversationPage(forge),
  );

  forge.own(
    vscode.workspace.registerTextDocumentContentProvider(COMMIT_SCHEME, {
      provideTextDocumentContent: ({ query, fragment }) =>
        forge.read('commitText', fragment, { folder: forge.folders.at(query) }),
    }),
  );

  forge.command('forge.openEvidence', async (target, folderPath) => {
    if (typeof target !== 'string') return;
    const folder = forge.folderOr(folderPath);
    const ref = parseRef(target);
    if (ref.kind === 'conversation') await openConversation(target, folder);
    else if (ref.kind === 'store') await openFile(folder.storePath, ref.name, ref.line);
    else if (ref.kind === 'file') await openFile(folder.root, ref.path, ref.line);
    else {
      forge.requireTrust();
      // Reading it first turns a commit that was pruned into Forge's message instead of the editor's.
      await forge.read('commitText', ref.hash, { folder });
      const path = `/${ref.hash.slice(0, 10)}.diff`;
      await vscode.window.showTextDocument(
        vscode.Uri.from({ scheme: COMMIT_SCHEME, path, query: folder.path, fragment: ref.hash }),
      );
    }
  });
}

async function openFile(root: string, name: string, line = 1): Promise<void> {
  const path = resolve(root, name);
  const uri = vscode.Uri.file(path);
  if (pathWithin(root, path) === undefined) void showMessage('info', `${name} is outside the project.`);
  else if (!existsSync(path)) void showMessage('info', `${name} does not exist in ${root}.`);
  else if (statSync(path).isDirectory()) await vscode.commands.executeCommand('revealInExplorer', uri);
  else
    await vscode.window.showTextDocument(uri, {
      selection: new vscode.Range(Math.max(0, line - 1), 0, Math.max(0, line - 1), 0),
    });
}
