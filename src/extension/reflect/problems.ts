import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { forgeHome, groupBy, pathWithin, type CheckProblem } from '../../core/app';
import type { Forge } from '../shell/forge';

/** Shows the theme lint in Problems. It runs when the store changes, and when a file of a brain is opened or saved. */
export function registerThemeProblems(forge: Forge): void {
  const problems = forge.own(vscode.languages.createDiagnosticCollection('forge-themes'));
  const brains = (): string[] => {
    const folder = forge.folders.current;
    return folder ? [folder.storePath, forgeHome(process.env)].map((root) => join(root, 'brain')) : [];
  };
  let runs = 0;
  const lint = async (): Promise<void> => {
    const run = (runs += 1);
    try {
      const found = brains().some((brain) => existsSync(brain)) ? await forge.read('themeProblems') : [];
      if (run !== runs) return;
      problems.clear();
      for (const [file, group] of groupBy(found, (problem) => problem.file))
        problems.set(vscode.Uri.file(file), group.map(toDiagnostic));
    } catch (error) {
      forge.logError(error);
    }
  };
  const isInBrain = ({ uri }: vscode.TextDocument): boolean =>
    uri.scheme === 'file' && brains().some((brain) => pathWithin(brain, uri.fsPath));
  forge.own(forge.onDidChange(lint));
  forge.own(vscode.workspace.onDidOpenTextDocument((document) => isInBrain(document) && lint()));
  forge.own(vscode.workspace.onDidSaveTextDocument((document) => isInBrain(document) && lint()));
}

function toDiagnostic({ level, code, line = 1, message }: CheckProblem): vscode.Diagnostic {
  const severity = level === 'error' ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
  const range = new vscode.Range(line - 1, 0, line - 1, Number.MAX_SAFE_INTEGER);
  return Object.assign(new vscode.Diagnostic(range, message.charAt(0).toUpperCase() + message.slice(1), severity), {
    code,
    source: 'Forge',
  });
}
