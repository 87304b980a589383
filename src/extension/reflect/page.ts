import * as vscode from 'vscode';
import { FromReflect, type ReflectState } from '../../../webview-ui/reflect/protocol';
import type { Draft } from '../../core/app';
import type { Forge } from '../shell/forge';
import type { Page, PageDefinition } from '../shell/page';

/** `started` settles when the episode that the page is opening has been read. */
export function reflectPage(forge: Forge, started: () => Promise<unknown>): PageDefinition<ReflectState, FromReflect> {
  // The page sends every keystroke, so closing it loses none. Only the latest of each episode is written.
  const unsaved = new Map<string, Draft>();
  let saving = Promise.resolve();
  let failing = false;
  const saveSoon = ({ subject: episodeId, folder }: Page, latest: Draft): void => {
    unsaved.set(episodeId, latest);
    saving = saving.then(async () => {
      const draft = unsaved.get(episodeId);
      if (!draft) return;
      unsaved.delete(episodeId);
      try {
        await forge.read('saveReflectionDraft', { episodeId, draft }, { folder });
        failing = false;
      } catch (error) {
        if (!failing) void forge.showError(error);
        failing = true;
      }
    });
  };
  const load = async ({ subject, folder }: Page): Promise<ReflectState> => {
    forge.requireTrust();
    await Promise.all([started(), saving]);
    return forge.read('reflectionForm', subject, { folder });
  };

  return {
    messages: FromReflect,
    load,
    title: ({ account }) => `Reflect: ${account.title}`,
    async handle(message, page) {
      const { subject: episodeId, folder } = page;
      switch (message.type) {
        case 'draft':
          return saveSoon(page, message.draft);
        case 'submit':
          await saving;
          return forge.change('submitReflection', { episodeId, draft: message.draft }, { folder });
        case 'skip':
          await saving;
          await forge.change('skipAsShown', episodeId, { folder });
          return page.close();
        case 'refine':
          // Not awaited, since messages are handled in order and the person may go on typing or submit meanwhile.
          return void forge
            .withProgress('Asking the analyst', (work) =>
              forge.change('refineReflection', episodeId, { ...work, folder }),
            )
            .catch((error: unknown) => forge.showError(error));
        case 'reopen':
          return forge.change('startReflection', episodeId, { folder });
        case 'analyse-mutations':
          return void vscode.commands.executeCommand('forge.analyseMutations');
        case 'open-proposal':
          return vscode.commands.executeCommand(
            'forge.openProposal',
            (await load(page)).result?.proposal?.id,
            folder.path,
          );
        case 'open-file':
          // A page may open only what it was shown.
          if (filesOf(await load(page)).includes(message.file))
            await vscode.window.showTextDocument(vscode.Uri.file(message.file));
      }
    },
  };
}

function filesOf({ known, result }: ReflectState): (string | undefined)[] {
  const themes = [...known.themes, ...(result?.themes ?? [])];
  return [known.profile, result?.retrospective, result?.retro, ...themes.map(({ file }) => file)];
}
