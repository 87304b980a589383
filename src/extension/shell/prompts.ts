// When the palette closes over a page, the editor hands that page the focus a moment later. That would close a prompt
// which had just opened, so Forge's prompts stay until they are answered or Escape is pressed.
import * as vscode from 'vscode';

export function askText(options: vscode.InputBoxOptions): Thenable<string | undefined> {
  return vscode.window.showInputBox({ ...options, ignoreFocusOut: true });
}

export function askChoice<Item extends vscode.QuickPickItem>(
  items: readonly Item[] | Thenable<readonly Item[]>,
  options: vscode.QuickPickOptions,
): Thenable<Item | undefined> {
  return vscode.window.showQuickPick(items, { ...options, ignoreFocusOut: true });
}

export function createPicker<Item extends vscode.QuickPickItem>(): vscode.QuickPick<Item> {
  return Object.assign(vscode.window.createQuickPick<Item>(), { ignoreFocusOut: true });
}
