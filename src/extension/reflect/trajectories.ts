import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as vscode from 'vscode';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';

export function registerTrajectories(forge: Forge): void {
  forge.command('forge.toggleTrajectories', async () => {
    forge.requireTrust();
    const { folder } = forge;
    const { enabled, notice } = await forge.read('trajectoryCapture', undefined, { folder });
    const options = { modal: true, detail: notice.replaceAll('\n', '\n\n') };
    if (!enabled && !(await vscode.window.showInformationMessage('Turn on trajectory capture?', options, 'Turn On')))
      return;
    await forge.change('setTrajectoryCapture', !enabled, { folder });
    void showMessage(
      'info',
      enabled ? 'Trajectory capture is off. What was recorded stays in the store.' : 'Trajectory capture is on.',
    );
  });

  // Capture can also be turned on by editing its file, and the user must then still be told what it records.
  forge.own(
    forge.onDidChange((folder) => {
      if (!folder || !vscode.workspace.isTrusted || !existsSync(join(folder.storePath, 'trajectory-config.json')))
        return;
      forge.read('trajectoryNotice', undefined, { folder }).then(
        (notice) => (notice ? showMessage('info', notice) : undefined),
        (error: unknown) => forge.logError(error),
      );
    }),
  );
}
