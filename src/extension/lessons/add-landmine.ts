import * as vscode from 'vscode';
import { clip } from '../../core/app';
import type { Forge } from '../shell/forge';
import { askText } from '../shell/prompts';

/** Asks for a landmine in two steps. With text selected in a project file, it is pinned to that place. */
export async function addLandmine(forge: Forge): Promise<void> {
  forge.requireTrust();
  const editor = vscode.window.activeTextEditor;
  const place = editor && !editor.selection.isEmpty ? forge.folders.holding(editor.document.uri) : undefined;
  const folder = place?.folder ?? forge.folder;
  const where = editor && place && `${place.path}:${editor.selection.start.line + 1}`;
  const excerpt = clip(editor?.document.getText(editor.selection) ?? '', 1500);
  const heading = where ? `Add Landmine at ${where}` : 'Add Landmine';

  const title = await askText({
    title: `${heading} (1/2)`,
    prompt: 'What goes wrong?',
    placeHolder: 'Seeding the database twice duplicates the admin user',
    validateInput: (text) => (text.trim() ? undefined : 'Say what goes wrong, in one line.'),
  });
  if (title === undefined) return;
  const rule = await askText({
    title: `${heading} (2/2)`,
    prompt: 'What should an agent do instead? You can leave this empty.',
    placeHolder: 'Reset the database before seeding it',
  });
  if (rule === undefined) return;

  const evidence = where
    ? [{ ref: `file:${where}`, timestamp: new Date().toISOString(), excerpt, label: 'Selected' }]
    : [];
  const id = await forge.change('addLandmine', { title, rule, paths: place ? [place.path] : [], evidence }, { folder });
  await vscode.commands.executeCommand('forge.openLesson', id, folder.path);
}
