import * as vscode from 'vscode';
import { clip, count, covers, inlineText, plainText, type FileLandmine } from '../../core/app';
import { isInUse, type Folder } from '../shell/folders';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { pickSubject } from '../shell/pick';
import { OPEN_LESSON, lessonLink } from './links';

const SHOW_LANDMINES = 'forge.showFileLandmines';
const HAS_LANDMINES = 'forge.fileHasLandmines';
const FILES = { scheme: 'file' };
const IN_HOVER = 3;

interface Found {
  folder: Folder;
  landmines: FileLandmine[];
}

/** A CodeLens above the first line of a file that has landmines, and a hover on that line. */
export function registerLandmineLens(forge: Forge): void {
  const byFolder = new Map<string, Promise<FileLandmine[]>>();
  const changed = forge.own(new vscode.EventEmitter<void>());
  forge.own(
    forge.onDidChange(() => {
      byFolder.clear();
      changed.fire();
    }),
  );

  const landminesOf = (folder: Folder): Promise<FileLandmine[]> => {
    const known =
      byFolder.get(folder.path) ??
      forge.read('fileLandmines', undefined, { folder }).catch((error: unknown) => {
        forge.logError(error);
        return [];
      });
    byFolder.set(folder.path, known);
    return known;
  };
  const find = async (uri: vscode.Uri): Promise<Found | undefined> => {
    const { folder, path = '' } = forge.folders.holding(uri) ?? {};
    if (!folder || !isInUse(folder)) return undefined;
    const landmines = (await landminesOf(folder)).filter((landmine) => covers(landmine, path));
    return landmines.length > 0 ? { folder, landmines } : undefined;
  };
  const findIfShown = async (uri: vscode.Uri): Promise<Found | undefined> =>
    vscode.workspace.getConfiguration('forge', uri).get('hints.codeLens', true) ? find(uri) : undefined;

  forge.own(
    vscode.languages.registerCodeLensProvider(FILES, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: async ({ uri }) => {
        const found = await findIfShown(uri);
        return found ? [lensOf(uri, found.landmines)] : [];
      },
    }),
  );
  forge.own(
    vscode.languages.registerHoverProvider(FILES, {
      provideHover: async (document, { line }) => {
        const found = line === 0 ? await findIfShown(document.uri) : undefined;
        return found && new vscode.Hover(hoverOf(found), document.lineAt(0).range);
      },
    }),
  );
  publishWhetherFound(forge, find);
  forge.command(SHOW_LANDMINES, async (argument) => {
    const uri = argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
    const found = uri && (await find(uri));
    if (!found)
      return void showMessage('info', uri ? 'Forge knows of no landmine in this file.' : 'Open a file first.');
    const rows = found.landmines.map(({ id, title, support }) => ({
      id,
      subject: id,
      label: title,
      description: support,
    }));
    const choices = { rows: async () => rows, placeHolder: 'Choose the landmine to open', whenEmpty: '' };
    const id = await pickSubject(rows.length === 1 ? rows[0] : undefined, choices);
    if (id) await vscode.commands.executeCommand(OPEN_LESSON, id, found.folder.path);
  });
}

/** Keeps the context key true while the active editor's file has landmines, with or without the CodeLens. */
function publishWhetherFound(forge: Forge, find: (uri: vscode.Uri) => Promise<Found | undefined>): void {
  let runs = 0;
  const publish = async (): Promise<void> => {
    const run = (runs += 1);
    const uri = vscode.window.activeTextEditor?.document.uri;
    const found = uri && (await find(uri));
    if (run === runs) await vscode.commands.executeCommand('setContext', HAS_LANDMINES, found !== undefined);
  };
  const update = (): void => void publish().catch((error: unknown) => forge.logError(error));
  forge.own(vscode.window.onDidChangeActiveTextEditor(update));
  forge.own(forge.onDidChange(update));
  setImmediate(update);
}

function lensOf(uri: vscode.Uri, landmines: FileLandmine[]): vscode.CodeLens {
  const [best] = landmines;
  // `$(name)` in a title would be drawn as an icon.
  const title = clip(plainText(best?.title ?? ''), 80).replaceAll('$(', '$\u200b(');
  const lead = best?.awaitsDecision ? 'Back in the code, is it fine now? ' : '';
  return new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), {
    title: `$(warning)\u00a0${count(landmines.length, 'landmine')} · ${lead}${title}${landmines.length > 1 ? ', and more' : ''}`,
    tooltip: plainText(best?.rule ?? ''),
    command: SHOW_LANDMINES,
    arguments: [uri],
  });
}

function hoverOf({ folder, landmines }: Found): vscode.MarkdownString {
  const parts = landmines.slice(0, IN_HOVER).map(({ id, title, rule, support }) => {
    const link = `[Show evidence](<${lessonLink(id, folder).toString()}>)`;
    return `**${inlineText(title)}**\n\n${rule === title ? '' : `${inlineText(rule)}\n\n`}Forge landmine · ${inlineText(support)} · ${link}`;
  });
  if (landmines.length > IN_HOVER) parts.push(`Click the line above to see ${landmines.length - IN_HOVER} more.`);
  const hover = new vscode.MarkdownString(parts.join('\n\n---\n\n'));
  hover.isTrusted = { enabledCommands: [OPEN_LESSON] };
  return hover;
}
