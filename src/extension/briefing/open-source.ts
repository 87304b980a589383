import * as vscode from 'vscode';
import type { Knowledge } from '../../core/app';
import type { Folder } from '../shell/folders';

/** Shows what stands behind a warning or a search result. */
export async function openSource(source: Knowledge['source'], folder: Folder): Promise<void> {
  const { executeCommand } = vscode.commands;
  if ('lessonId' in source) await executeCommand('forge.openLesson', source.lessonId, folder.path);
  else if ('proposalId' in source) await executeCommand('forge.openProposal', source.proposalId, folder.path);
  else if ('ref' in source) await executeCommand('forge.openEvidence', source.ref, folder.path);
  else await vscode.window.showTextDocument(vscode.Uri.file(source.file));
}
