import * as vscode from 'vscode';
import type { Folder } from '../shell/folders';

export const OPEN_LESSON = 'forge.openLesson';

export function lessonLink(lessonId: string, folder: Folder): vscode.Uri {
  // The editor decodes the query once more before it reads the arguments.
  const query = JSON.stringify([lessonId, folder.path]).replaceAll('%', '\\u0025');
  return vscode.Uri.from({ scheme: 'command', path: OPEN_LESSON, query });
}
