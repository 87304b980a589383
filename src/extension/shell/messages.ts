import * as vscode from 'vscode';
import { plainText } from '../../core/app';

/** Shows a notification, and runs the action whose button is clicked. Do not await it unless the answer matters. */
export async function showMessage(
  level: 'info' | 'warning' | 'error',
  text: string,
  actions: Record<string, () => unknown> = {},
): Promise<void> {
  const { showInformationMessage, showWarningMessage, showErrorMessage } = vscode.window;
  const show = { info: showInformationMessage, warning: showWarningMessage, error: showErrorMessage }[level];
  // A notification turns `[label](command:…)` into a link, which mined text must not be able to make.
  const chosen = await show(plainText(text).replaceAll('](', '] ('), ...Object.keys(actions));
  if (chosen) await actions[chosen]?.();
}
