import * as vscode from 'vscode';
import { count, type Reflected } from '../../core/app';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { registerPage } from '../shell/pages';
import { pickSubject } from '../shell/pick';
import { subjectOf } from '../shell/row';
import { readSettings } from '../shell/settings';
import { createTree } from '../shell/tree';
import { registerThemeProblems } from './problems';
import { registerTrajectories } from './trajectories';

export function registerReflect(forge: Forge): void {
  createTree(forge, 'forge.reflections', () => forge.read('reflectionRows'));
  registerThemeProblems(forge);
  registerTrajectories(forge);

  // The episode is read while the editor builds the page, and the page's first load waits for it.
  let starting: Promise<unknown> = Promise.resolve();
  const openForm = registerPage(forge, 'reflect', async () =>
    (await import('./page')).reflectPage(forge, () => starting),
  );
  const pickEpisode = (argument: unknown): Promise<string | undefined> => {
    forge.requireTrust();
    return pickSubject(argument, {
      rows: () => forge.read('reflectionChoices', 'episodes'),
      placeHolder: 'Choose the work to reflect on',
      whenEmpty: 'There is nothing to reflect on yet. Run "Forge: Scan Project" after some work.',
    });
  };

  forge.command('forge.reflect', async (argument) => {
    const episodeId = await pickEpisode(argument);
    if (!episodeId) return;
    const { folder } = forge;
    if (readSettings(folder.path).reflectMode === 'automatic') return reflectAutomatically(forge, folder, episodeId);
    const started = forge.read('startReflection', episodeId, { folder });
    starting = started.catch(() => undefined);
    await Promise.all([started, openForm(episodeId, folder)]);
  });
  forge.command('forge.reflectAutomatically', async (argument) => {
    const episodeId = await pickEpisode(argument);
    if (episodeId) await reflectAutomatically(forge, forge.folder, episodeId);
  });
  forge.command('forge.skipReflection', async (argument) => {
    const episodeId = await pickEpisode(argument);
    if (episodeId) await forge.change('skipReflection', episodeId);
  });
  forge.command('forge.openRetrospective', async (argument) => {
    const subject = await pickSubject(argument, {
      rows: () => forge.read('reflectionChoices', 'retrospectives'),
      placeHolder: 'Choose a retrospective',
      whenEmpty: 'There are no retrospectives yet. "Forge: Reflect" writes one.',
    });
    if (subject) await openOr(await forge.read('retrospectiveFile', subject), 'That episode has no retrospective.');
  });
  forge.command('forge.openPatterns', async () =>
    openOr(
      await forge.read('patternsFile'),
      'There are no patterns yet. They are written with the first retrospective.',
    ),
  );
  forge.command('forge.openTheme', async (argument) => {
    const file = subjectOf(argument) ?? '';
    await openOr(
      (await forge.read('isThemeFile', file)) ? file : undefined,
      'That theme is gone, or can no longer be read.',
    );
  });
}

async function reflectAutomatically(forge: Forge, folder: Folder, episodeId: string): Promise<void> {
  const result = await forge.withProgress('Reflecting', (work) =>
    forge.change('inferReflection', episodeId, { ...work, folder }),
  );
  const { proposal } = result;
  void showMessage('info', describe(result), {
    'Open Retrospective': () => vscode.window.showTextDocument(vscode.Uri.file(result.retrospective)),
    ...(proposal && { 'Review Proposal': () => vscode.commands.executeCommand('forge.openProposal', proposal.id) }),
    ...(result.suggestsMutation && {
      'Run Mutation Analysis': () => vscode.commands.executeCommand('forge.analyseMutations'),
    }),
  });
}

function describe({ themes, proposal, notes }: Reflected): string {
  const written = `Forge wrote the retrospective${themes.length > 0 ? ` and ${count(themes.length, 'theme')}` : ''}.`;
  return [written, ...(proposal ? [`It found a skill-worthy workflow: ${proposal.title}.`] : []), ...notes].join(' ');
}

async function openOr(file: string | undefined, whenMissing: string): Promise<void> {
  if (file) await vscode.window.showTextDocument(vscode.Uri.file(file));
  else void showMessage('info', whenMissing);
}
