import * as vscode from 'vscode';
import { asCompared } from '../../core/app';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';

const SCHEME = 'forge-proposal';

/** Without an id, the batch. */
export type OpenDiff = (folder: Folder, id: string | undefined) => Promise<void>;

/** Shows a proposal's files in the editor's own diff view, as read-only documents that survive a window reload. */
export function registerNativeDiff(forge: Forge): OpenDiff {
  const changed = forge.own(new vscode.EventEmitter<vscode.Uri>());
  forge.own(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      onDidChange: changed.event,
      async provideTextDocumentContent(uri) {
        const query = new URLSearchParams(uri.query);
        const folder = forge.folderOr(query.get('folder'));
        const changes = await forge.read('reviewedChanges', query.get('id') || undefined, { folder });
        const change = changes.map(asCompared).find(({ path }) => `/${path}` === uri.path);
        return (query.get('side') === 'before' ? change?.before : change?.after) ?? '';
      },
    }),
  );
  forge.own(
    forge.onDidChange(() => {
      for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
    }),
  );

  return async (folder, id) => {
    const changes = await forge.read('reviewedChanges', id, { folder });
    const uriOf = (path: string, side: 'before' | 'after'): vscode.Uri => {
      const query = new URLSearchParams({ folder: folder.path, id: id ?? '', side }).toString();
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${path}`, query });
      // The editor keeps a closed document for a while, and the file may have changed since.
      changed.fire(uri);
      return uri;
    };
    const pairs = changes.map(({ path }) => [uriOf(path, 'after'), uriOf(path, 'before'), uriOf(path, 'after')]);
    const [only, ...others] = changes;
    if (only && others.length === 0) {
      await vscode.commands.executeCommand('vscode.diff', ...(pairs[0]?.slice(1) ?? []), `${only.path} (proposed)`);
    } else if (only) {
      await vscode.commands.executeCommand('vscode.changes', 'Proposed changes', pairs);
    }
  };
}
