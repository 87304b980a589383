import * as vscode from 'vscode';
import { count, unique } from '../../core/app';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { pickSubject } from '../shell/pick';
import { askChoice } from '../shell/prompts';
import { subjectOf } from '../shell/row';

const SCHEME = 'forge-scripts';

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
      unique([...tested, ...Object.keys(files)])
        .map((path) => `==> ${path} <==\n${files[path]}`)
        .join('\n'),
    );
    const uri = vscode.Uri.from({ scheme: SCHEME, path: '/Companion scripts', query: hash });
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside });
    // A modal dialog would keep the user from scrolling through what they are asked to run.
    const run = { label: 'Run Tests', detail: 'In a scratch folder, but with your permissions. This is no sandbox.' };
    const answer = await askChoice([run, { label: 'Cancel' }], {
      title: `Run ${count(tested.length, 'script')}, as shown?`,
    });
    const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
    await vscode.window.tabGroups.close(
      tabs.filter(({ input }) => input instanceof vscode.TabInputText && input.uri.scheme === SCHEME),
    );
    if (answer !== run) return;

    const results = await forge.withProgress('Companion scripts', (work) =>
      forge.change('runSkillScripts', { id, hash }, { ...work, folder }),
    );
    const failed = results.find(({ failures }) => failures.length > 0);
    if (failed) void showMessage('error', `${failed.script} failed its test. ${failed.failures.join(' ')}`);
    else void showMessage('info', `${count(results.length, 'script')} told the pass fixture from the fail fixture.`);
  });
}
