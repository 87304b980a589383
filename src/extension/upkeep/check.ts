import { basename } from 'node:path';
import * as vscode from 'vscode';
import { count, plainText } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { askChoice } from '../shell/prompts';

/** Lists what `check` finds, and opens the chosen problem at its line. */
export async function checkStore(forge: Forge): Promise<void> {
  const problems = await forge.withProgress('Forge: checking', (work) => forge.read('storeProblems', undefined, work));
  if (problems.length === 0) return void showMessage('info', 'The store, the themes and the skills are in order.');
  const items = problems.map((problem) => ({
    label: `${basename(problem.file)}${problem.line ? `:${problem.line}` : ''}`,
    description: problem.code,
    detail: plainText(problem.message),
    iconPath: new vscode.ThemeIcon(problem.level),
    problem,
  }));
  const errors = problems.filter(({ level }) => level === 'error').length;
  const placeHolder = `${count(errors, 'error')} and ${count(problems.length - errors, 'warning')}. Choose one to open it.`;
  const chosen = await askChoice(items, {
    placeHolder,
    matchOnDescription: true,
    matchOnDetail: true,
  });
  if (!chosen) return;
  const { file, line = 1 } = chosen.problem;
  await vscode.commands.executeCommand('vscode.open', vscode.Uri.file(file), {
    selection: new vscode.Range(line - 1, 0, line - 1, 0),
  });
}
