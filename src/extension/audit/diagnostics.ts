import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import { ifPresent, pathWithin, plainText, type ListedFinding } from '../../core/app';
import { Coalesced } from '../shell/coalesced';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';

const SELECTOR = [
  { scheme: 'file', pattern: '**/*.{md,mdc}' },
  { scheme: 'file', pattern: '**/.*rules' },
];
/** Showing one of these starts an audit. A page that they import is marked once an audit has named it. */
const GUIDANCE =
  /(?:^|\/)(?:(?:agents|claude|gemini|skill)(?:\.\w+)?\.md|\.\w+rules|\.(?!github\/(?!copilot|instructions|prompts|agents))\w+\/.*\.mdc?)$/i;
/** Long enough for one audit to serve the several events of a save or an approval. */
const PAUSE_MS = 500;
const TITLES = { repair: "Review Forge's repair", guard: 'Make it a guard', guarded: 'Turn its guard off' };
const MILD = /^(?:duplicate|over_budget)$/;

/** Marks the audit's findings in the open instruction files, and offers their remedies as quick fixes. */
export function registerDiagnostics(forge: Forge): void {
  const diagnostics = forge.own(vscode.languages.createDiagnosticCollection('forge.audit'));
  const found = new Map<string, ListedFinding[]>();

  function findingsIn(
    document: vscode.TextDocument,
  ): { finding: ListedFinding; diagnostic: vscode.Diagnostic; folder: Folder }[] {
    const place = vscode.languages.match(SELECTOR, document) ? forge.folders.holding(document.uri) : undefined;
    if (!place) return [];
    const { folder, path } = place;
    const findings = found.get(folder.path) ?? [];
    if (findings.length === 0) return [];
    const names = [path, realPath(folder, path)];
    const own = findings.filter(({ file }) => names.includes(file));
    return own.flatMap((finding) => {
      const line = lineOf(document, finding);
      return line ? { finding, folder, diagnostic: toDiagnostic(line, finding, folder) } : [];
    });
  }

  const mark = (document: vscode.TextDocument): void => {
    const marks = findingsIn(document).map(({ diagnostic }) => diagnostic);
    if (marks.length > 0 || diagnostics.has(document.uri)) diagnostics.set(document.uri, marks);
  };

  function foldersInView(): Set<Folder> {
    const shown = vscode.window.visibleTextEditors.flatMap(({ document }) => {
      const place = forge.folders.holding(document.uri);
      return place && (GUIDANCE.test(place.path) || findingsIn(document).length > 0) ? place.folder : [];
    });
    return new Set(shown);
  }

  async function audit(): Promise<void> {
    for (const folder of foldersInView())
      found.set(folder.path, await forge.read('auditGuidance', undefined, { folder }));
    vscode.workspace.textDocuments.forEach(mark);
  }

  const audits = forge.own(new Coalesced(PAUSE_MS, audit, (error) => forge.logError(error)));
  const schedule = (): void => audits.request();

  forge.own(vscode.window.onDidChangeVisibleTextEditors(schedule));
  forge.own(forge.onDidChange(schedule));
  forge.own(vscode.workspace.onDidSaveTextDocument(schedule));
  forge.own(
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (!vscode.languages.match(SELECTOR, document)) return;
      mark(document);
      if (!document.isDirty) schedule();
    }),
  );
  forge.own(vscode.workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)));
  schedule();

  const provider: vscode.CodeActionProvider = {
    provideCodeActions: (document, range) =>
      findingsIn(document).flatMap(({ finding: { id, remedy }, diagnostic, folder }) => {
        const { line } = diagnostic.range.start;
        if (!remedy || line < range.start.line || range.end.line < line) return [];
        const [title, command] = [TITLES[remedy], remedy === 'repair' ? 'forge.fixFinding' : 'forge.guardLine'];
        const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
        return Object.assign(action, {
          diagnostics: [diagnostic],
          command: { title, command, arguments: [id, folder.path] },
        });
      }),
  };
  forge.own(
    vscode.languages.registerCodeActionsProvider(SELECTOR, provider, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
  );
}

/** CLAUDE.md is often a link to AGENTS.md, which the audit names. */
function realPath({ root }: Folder, path: string): string | undefined {
  return pathWithin(root, ifPresent(() => realpathSync.native(join(root, path))) ?? root);
}

/** The audit reads the saved file. A finding follows its line through unsaved edits, and goes when that is reworded. */
function lineOf(document: vscode.TextDocument, { line, text }: ListedFinding): vscode.TextLine | undefined {
  // The finding's copy of the line is cut short, and a secret in it is masked.
  const [start = '', rest] = text.split(/…$|\[REDACTED/);
  const isIt = (index: number): boolean =>
    index >= 0 &&
    index < document.lineCount &&
    (rest === undefined ? document.lineAt(index).text === text : document.lineAt(index).text.startsWith(start));
  for (let distance = 0; distance < Math.max(line, document.lineCount); distance += 1) {
    const index = [line - 1 - distance, line - 1 + distance].find(isIt);
    if (index !== undefined) return document.lineAt(index);
  }
  return undefined;
}

function toDiagnostic(
  line: vscode.TextLine,
  { code, message, other }: ListedFinding,
  { root }: Folder,
): vscode.Diagnostic {
  const { Warning, Information } = vscode.DiagnosticSeverity;
  const range = line.range.with(line.range.start.translate(0, line.firstNonWhitespaceCharacterIndex));
  const diagnostic = new vscode.Diagnostic(range, plainText(message), MILD.test(code) ? Information : Warning);
  const place =
    other && new vscode.Location(vscode.Uri.file(join(root, other.file)), new vscode.Position(other.line - 1, 0));
  const relatedInformation = other && place && [new vscode.DiagnosticRelatedInformation(place, plainText(other.text))];
  return Object.assign(diagnostic, { code, source: 'Forge', relatedInformation });
}
