import * as vscode from 'vscode';
import { memoryOf, onDidRemember } from '../overview/memory';
import { isScanned } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { askChoice } from '../shell/prompts';
import type { Nudge } from './nudge';

const SNOOZED_UNTIL = 'nudgesSnoozedUntil';
const HOUR = 3_600_000;
const SNOOZES = { 'For an hour': HOUR, 'For a day': 24 * HOUR, 'For a week': 168 * HOUR, 'Wake up': 0 };

const FIRST_SCAN: Nudge = {
  label: 'Scan Project',
  tooltip: 'Find the mistakes that keep coming back in this project.',
  command: 'forge.scan',
};
const QUIET: Nudge = { label: '', tooltip: 'Open the overview.', command: 'forge.showOverview' };

/** One quiet item that names the next useful thing to do. */
export function registerStatusBar(forge: Forge): void {
  const item = forge.own(vscode.window.createStatusBarItem('nudge', vscode.StatusBarAlignment.Left));
  item.name = 'Forge';
  const { globalState } = forge.context;
  let updates = 0;

  async function update(): Promise<void> {
    const turn = (updates += 1);
    const folder = forge.folders.current;
    if (!folder || !vscode.workspace.isTrusted || !vscode.workspace.getConfiguration('forge').get('statusBar', true))
      return item.hide();
    const snoozed = Date.now() < globalState.get(SNOOZED_UNTIL, 0);
    const nudge = snoozed
      ? undefined
      : isScanned(folder)
        ? await forge.read('nextNudge', memoryOf(forge, folder))
        : FIRST_SCAN;
    if (turn === updates) show(item, nudge ?? QUIET);
  }
  const refresh = (): void => void update().catch((error: unknown) => forge.logError(error));

  forge.own(forge.onDidChange(refresh));
  forge.own(onDidRemember(refresh));
  // A snooze ends at the next change or focus, so that no timer runs while the editor is idle.
  forge.own(
    vscode.window.onDidChangeWindowState(({ focused }) => focused && globalState.get(SNOOZED_UNTIL) && refresh()),
  );
  forge.command('forge.snooze', async () => {
    const choices = Object.entries(SNOOZES).map(([label, span]) => ({ label, span }));
    const choice = await askChoice(choices, { placeHolder: "Snooze Forge's nudges" });
    if (!choice) return;
    const { span } = choice;
    await globalState.update(SNOOZED_UNTIL, span ? Date.now() + span : undefined);
    await update();
  });
  setImmediate(refresh);
}

function show(item: vscode.StatusBarItem, { label, tooltip, command, argument }: Nudge): void {
  item.text = label ? `$(flame) Forge: ${label}` : '$(flame) Forge';
  item.command = { command, title: label, arguments: argument === undefined ? [] : [argument] };
  const hover = new vscode.MarkdownString().appendText(tooltip);
  hover.isTrusted = { enabledCommands: ['forge.snooze'] };
  item.tooltip = label ? hover.appendMarkdown('\n\n[Snooze](command:forge.snooze)') : hover;
  item.show();
}
