import * as vscode from 'vscode';
import { count } from '../../core/text/format';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { pickSubject } from '../shell/pick';
import { subjectOf } from '../shell/row';

const SCHEME = 'forge-scripts';
const RUN = 'Run Tests';

/** Shows the scripts of a proposal, and runs exactly those if the user agrees. */
export function registerScriptTests(forge: Forge): void {
  const shown = new Map<string, string>();
  forge.own(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: ({ query }) => shown.get(query),
    }),
  );

  forge.command('forge.testSkillScripts', async (argument, folderPath) => {
    const folder = forge.folders.at(subjectOf(folderPath)) ?? forge.folder;
    forge.requireTrust();
    const id = await pickSubject(argument, {
      rows: () => forge.read('scriptedProposalRows'),
      placeHolder: 'Choose the proposal whose scripts to test',
      whenEmpty: 'No proposal has companion scripts to test.',
    });
    if (!id) return;
    const { tested, files, hash } = await forge.read('skillScripts', id, { folder });
    if (tested.length === 0) return void showMessage('info', 'This proposal has no script that needs a test.');

    shown.clear();
    shown.set(
      hash,
      Object.entries(files)
        .map(([path, text]) => `==> ${path} <==\n${text}`)
        .join('\n'),
    );
    const uri = vscode.Uri.from({ scheme: SCHEME, path: '/Companion scripts', query: hash });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside });
    // A modal dialog would keep the user from scrolling through what they are asked to run.
    const answer = await vscode.window.showWarningMessage(
      `Run ${count(tested.length, 'script')}, as shown, on a scratch copy? A script runs with your permissions; this is no sandbox.`,
      RUN,
    );
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.scheme === SCHEME),
    );
    if (answer !== RUN) return;

    const results = await forge.withProgress('Companion scripts', (work) =>
      forge.change('runSkillScripts', { id, hash }, { ...work, folder }),
    );
    const failed = results.find(({ failures }) => failures.length > 0);
    if (failed) void showMessage('error', `${failed.script} failed its test. ${failed.failures.join(' ')}`);
    else void showMessage('info', `${count(results.length, 'script')} told the pass fixture from the fail fixture.`);
  });
}
