import { basename } from 'node:path';
import * as vscode from 'vscode';
import { count } from '../../core/text/format';
import { plainText } from '../../core/text/markdown';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { askChoice } from '../shell/prompts';

/** Lists what `check` finds, and opens the chosen finding at its line. */
export async function checkStore(forge: Forge): Promise<void> {
  const findings = await forge.withProgress('Forge: checking', (work) => forge.read('storeFindings', undefined, work));
  if (findings.length === 0) return void showMessage('info', 'The store, the themes and the skills are in order.');
  const items = findings.map((finding) => ({
    label: `${basename(finding.file)}${finding.line ? `:${finding.line}` : ''}`,
    description: finding.code,
    detail: plainText(finding.message),
    iconPath: new vscode.ThemeIcon(finding.level),
    finding,
  }));
  const errors = findings.filter(({ level }) => level === 'error').length;
  const placeHolder = `${count(errors, 'error')} and ${count(findings.length - errors, 'warning')}. Choose one to open it.`;
  const chosen = await askChoice(items, {
    placeHolder,
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!chosen) return;
  const { file, line = 1 } = chosen.finding;
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}
