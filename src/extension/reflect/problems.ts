import { join } from 'node:path';
import * as vscode from 'vscode';
import { forgeHome, isSamePath, pathWithin, type CheckProblem } from '../../core/app';
import type { Forge } from '../shell/forge';

/**
 * Shows the theme lint in Problems, for the files of a brain that have a tab. A store can hold hundreds that the person
 * never wrote, and those are left to `check`.
 */
export function registerThemeProblems(forge: Forge): void {
  const problems = forge.own(vscode.languages.createDiagnosticCollection('forge-themes'));
  const isInBrain = ({ scheme, fsPath }: vscode.Uri): boolean => {
    const folder = scheme === 'file' ? forge.folders.current : undefined;
    const roots = folder ? [folder.storePath, forgeHome(process.env)] : [];
    return roots.some((root) => pathWithin(join(root, 'brain'), fsPath));
  };
  // A document stays open for a while after its tab is closed, so tabs are what counts.
  const filesIn = (tabs: readonly vscode.Tab[]): vscode.Uri[] =>
    tabs.flatMap(({ input }) => (input instanceof vscode.TabInputText && isInBrain(input.uri) ? input.uri : []));
  let runs = 0;
  const lint = async (): Promise<void> => {
    const run = (runs += 1);
    try {
      const open = filesIn(vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs));
      const found = open.length > 0 ? await forge.read('themeProblems') : [];
      if (run !== runs) return;
      problems.clear();
      for (const uri of open) {
        problems.set(uri, found.filter(({ file }) => isSamePath(file, uri.fsPath)).map(toDiagnostic));
      }
    } catch (error) {
      forge.logError(error);
    }
  };
  forge.own(forge.onDidChange(lint));
  forge.own(
    vscode.window.tabGroups.onDidChangeTabs(
      ({ opened, closed }) => filesIn([...opened, ...closed]).length > 0 && lint(),
    ),
  );
  forge.own(vscode.workspace.onDidSaveTextDocument(({ uri }) => isInBrain(uri) && lint()));
  // Tabs come back when the window is reloaded.
  setImmediate(() => void lint());
}

function toDiagnostic({ level, code, line = 1, message }: CheckProblem): vscode.Diagnostic {
  const severity = level === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  const range = new vscode.Range(line - 1, 0, line - 1, Number.MAX_SAFE_INTEGER);
  return Object.assign(new vscode.Diagnostic(range, message.charAt(0).toUpperCase() + message.slice(1), severity), {
    code,
    source: 'Forge',
  });
}
