import * as vscode from 'vscode';
import { count, unique } from '../../core/app';
import type { Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { registerPage } from '../shell/pages';
import { askText } from '../shell/prompts';
import { searchLessons } from './search';

/** More than this is a sweeping change or a crowd of old tabs, and says little about the task. */
const MOST_FILES = 30;

export function registerBriefing(forge: Forge): void {
  const openPage = registerPage(forge, 'briefing', async () => (await import('./page')).briefingPage(forge));

  forge.command('forge.briefMe', async (given) => {
    const active = vscode.window.activeTextEditor?.document.uri;
    const folder = (active && forge.folders.holding(active)?.folder) ?? forge.folder;
    const changed = await forge.read('uncommittedFiles', undefined, { folder }).catch((error: unknown) => {
      forge.logError(error);
      return [];
    });
    const files = unique([...openFiles(forge, folder, active), ...changed]).slice(0, MOST_FILES);
    const task = typeof given === 'string' ? given : await askForTask(files);
    if (task !== undefined) await openPage(JSON.stringify({ task, files }), folder);
  });

  forge.command('forge.searchLessons', (query) => searchLessons(forge, typeof query === 'string' ? query : ''));
}

function askForTask(files: string[]): Thenable<string | undefined> {
  const also = files.length > 0 ? ` Forge also looks at ${count(files.length, 'open or changed file')}.` : '';
  return askText({
    title: 'Brief Me',
    prompt: `What are you about to do?${also}`,
    placeHolder: 'For example: fix the failing checkout tests',
  });
}

function openFiles(forge: Forge, folder: Folder, active: vscode.Uri | undefined): string[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  const uris = tabs.flatMap(({ input }) => (input instanceof vscode.TabInputText ? input.uri : []));
  return [...(active ? [active] : []), ...uris].flatMap((uri) => {
    const held = forge.folders.holding(uri);
    return held?.folder.path === folder.path ? held.path : [];
  });
}
