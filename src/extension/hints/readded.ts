import { realpathSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import * as vscode from 'vscode';
import { groupBy, type ReaddedWarning } from '../../core/app';
import { Coalesced } from '../shell/coalesced';
import { isScanned, type Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { OPEN_LESSON, lessonLink } from './links';

const TYPING_PAUSE_MS = 500;

interface Checked {
  folder: Folder;
  /** The files that have reverted lines. */
  watched: Set<string>;
  warnings: ReaddedWarning[];
}

/** Warns where the working tree brings reverted code back, whether it was typed here or written by an agent. */
export class ReaddedDiagnostics implements vscode.Disposable {
  private readonly diagnostics = vscode.languages.createDiagnosticCollection('Forge reverted code');
  private readonly subscriptions: vscode.Disposable;
  private readonly check: Coalesced;
  private checked: Checked[] = [];
  /** The files to look at again, or undefined for all of them. */
  private stale: Set<string> | undefined;
  /** File events come by the thousand, so they are sifted by name before any path is resolved. */
  private names = new Set<string>();

  constructor(private readonly forge: Forge) {
    this.check = new Coalesced(
      TYPING_PAUSE_MS,
      () => this.update(),
      (error) => forge.logError(error),
    );
    const files = vscode.workspace.createFileSystemWatcher('**/*');
    const onFile = (uri: vscode.Uri): void => {
      const path = this.names.has(basename(uri.fsPath)) ? forge.folders.holding(uri)?.path : undefined;
      if (path === undefined) return;
      this.stale?.add(path);
      this.check.request();
    };
    this.subscriptions = vscode.Disposable.from(
      this.diagnostics,
      this.check,
      files,
      files.onDidCreate(onFile),
      files.onDidChange(onFile),
      files.onDidDelete(onFile),
      vscode.workspace.onDidChangeTextDocument(({ document }) => onFile(document.uri)),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => onFile(uri)),
      forge.onDidChange(() => {
        this.stale = undefined;
        this.check.request();
      }),
      vscode.languages.registerCodeActionsProvider(
        { scheme: 'file' },
        { provideCodeActions: ({ uri }, range) => this.actionsAt(uri, range) },
        { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
      ),
    );
    this.check.request();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async update(): Promise<void> {
    const { stale } = this;
    this.stale = new Set();
    const checked: Checked[] = [];
    for (const folder of this.forge.folders.all.filter(isChecked)) {
      const query = { paths: stale && [...stale], unsaved: this.unsavedIn(folder, stale) };
      const { warnings, watched } = await this.forge.read('readdedWarnings', query, { folder });
      const earlier = this.checked.find((each) => each.folder.path === folder.path)?.warnings ?? [];
      const kept = earlier.filter(({ path }) => stale && !stale.has(path));
      checked.push({ folder, watched: new Set(watched), warnings: [...kept, ...warnings] });
    }
    this.checked = checked;
    this.names = new Set(checked.flatMap(({ watched }) => [...watched].map((path) => basename(path))));
    this.diagnostics.clear();
    for (const { folder, warnings } of checked) {
      for (const [path, group] of groupBy(warnings, (warning) => warning.path)) {
        const uri = uriOf(folder, path);
        this.diagnostics.set(
          uri,
          group.map((warning) => diagnosticOf(warning, folder, uri)),
        );
      }
    }
  }

  private unsavedIn(folder: Folder, paths: ReadonlySet<string> | undefined): Record<string, string> {
    const entries = vscode.workspace.textDocuments.flatMap((document) => {
      const place = document.isDirty ? this.forge.folders.holding(document.uri) : undefined;
      return place?.folder.path === folder.path && (paths?.has(place.path) ?? true)
        ? [[place.path, document.getText()]]
        : [];
    });
    return Object.fromEntries(entries);
  }

  private actionsAt(uri: vscode.Uri, range: vscode.Range): vscode.CodeAction[] {
    const place = this.diagnostics.has(uri) ? this.forge.folders.holding(uri) : undefined;
    const warnings = this.checked.find(({ folder }) => folder.path === place?.folder.path)?.warnings ?? [];
    return warnings
      .filter(({ path, line }) => path === place?.path && range.start.line < line && line - 1 <= range.end.line)
      .map(({ lessonId }) => {
        const action = new vscode.CodeAction('Show why this was reverted', vscode.CodeActionKind.QuickFix);
        action.command = { title: action.title, command: OPEN_LESSON, arguments: [lessonId, place?.folder.path] };
        return action;
      });
  }
}

/** Comparing with HEAD runs git, which Restricted Mode does not allow. */
function isChecked(folder: Folder): boolean {
  const enabled = vscode.workspace
    .getConfiguration('forge', vscode.Uri.file(folder.path))
    .get('hints.revertedCode', true);
  return enabled && vscode.workspace.isTrusted && folder.repository !== undefined && isScanned(folder);
}

/** The project's root has its links resolved, while the editor knows files by the path that the workspace was opened with. */
function uriOf(folder: Folder, path: string): vscode.Uri {
  return vscode.Uri.file(join(folder.path, relative(realpathSync.native(folder.path), join(folder.root, path))));
}

function diagnosticOf({ line, lessonId, message }: ReaddedWarning, folder: Folder, uri: vscode.Uri): vscode.Diagnostic {
  const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
  const indent =
    document && line <= document.lineCount ? document.lineAt(line - 1).firstNonWhitespaceCharacterIndex : 0;
  // The editor ends the range where the line does.
  const range = new vscode.Range(line - 1, indent, line - 1, 10_000);
  const diagnostic = new vscode.Diagnostic(range, message, vscode.DiagnosticSeverity.Warning);
  diagnostic.source = 'Forge';
  diagnostic.code = { value: 'show evidence', target: lessonLink(lessonId, folder) };
  return diagnostic;
}
