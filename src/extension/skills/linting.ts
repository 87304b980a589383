import * as vscode from 'vscode';
import type { SkillProblem } from '../../core/app';
import type { Forge } from '../shell/forge';

const SELECTOR = { scheme: 'file', pattern: '**/SKILL.md' };
/** Long enough to skip the keystrokes within a word. */
const PAUSE_MS = 200;

/** Lints each open SKILL.md as it is typed, and offers the fixes. */
export function registerLinting(forge: Forge): void {
  const diagnostics = forge.own(vscode.languages.createDiagnosticCollection('forge.skills'));
  const timers = new Map<vscode.TextDocument, NodeJS.Timeout>();
  forge.own({ dispose: () => timers.forEach((timer) => clearTimeout(timer)) });

  const lint = (document: vscode.TextDocument): Promise<SkillProblem[]> =>
    forge.read('lintSkillText', { text: document.getText(), path: document.fileName });

  async function publish(document: vscode.TextDocument): Promise<void> {
    timers.delete(document);
    const { version } = document;
    const problems = await lint(document);
    if (document.isClosed || document.version !== version) return;
    diagnostics.set(
      document.uri,
      problems.map((problem) => toDiagnostic(document, problem)),
    );
  }

  function schedule(document: vscode.TextDocument): void {
    if (!vscode.languages.match(SELECTOR, document) || !forge.folders.current) return;
    clearTimeout(timers.get(document));
    timers.set(
      document,
      setTimeout(() => publish(document).catch((error) => forge.logError(error)), PAUSE_MS),
    );
  }

  forge.own(vscode.workspace.onDidOpenTextDocument(schedule));
  forge.own(vscode.workspace.onDidChangeTextDocument(({ document }) => schedule(document)));
  forge.own(vscode.workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)));
  vscode.workspace.textDocuments.forEach(schedule);

  const provider: vscode.CodeActionProvider = {
    // The text is linted again, so that a fix never applies to lines that have since moved.
    async provideCodeActions(document, range, context) {
      if (!context.diagnostics.some(({ source }) => source === 'Forge')) return [];
      const here = (await lint(document)).filter(({ line }) => range.start.line < line && line <= range.end.line + 1);
      return here.flatMap((problem) => toAction(document, problem) ?? []);
    },
  };
  forge.own(
    vscode.languages.registerCodeActionsProvider(SELECTOR, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}

function toDiagnostic(document: vscode.TextDocument, { line, level, message, code }: SkillProblem): vscode.Diagnostic {
  const { Error, Warning, Hint } = vscode.DiagnosticSeverity;
  const { range } = document.lineAt(Math.min(line, document.lineCount) - 1);
  const diagnostic = new vscode.Diagnostic(range, message, { error: Error, warning: Warning, hint: Hint }[level]);
  return Object.assign(diagnostic, { code, source: 'Forge' });
}

function toAction(document: vscode.TextDocument, problem: SkillProblem): vscode.CodeAction | undefined {
  if (!problem.fix) return undefined;
  const { title, line, remove, insert } = problem.fix;
  const range = document.validateRange(new vscode.Range(line - 1, 0, line - 1 + remove, 0));
  const joint = range.start.character > 0 ? '\n' : '';
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  action.diagnostics = [toDiagnostic(document, problem)];
  action.edit = new vscode.WorkspaceEdit();
  action.edit.replace(document.uri, range, joint + insert.map((text) => `${text}\n`).join(''));
  return action;
}
