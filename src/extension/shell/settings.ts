import { join, resolve } from 'node:path';
import * as vscode from 'vscode';
import { userHome } from '../../core/app';
import type { Settings } from '../engine/context';

/** In Restricted Mode the editor itself withholds the workspace's values of the settings that the manifest restricts. */
export function readSettings(folder: string): Settings {
  const config = vscode.workspace.getConfiguration('forge', vscode.Uri.file(folder));
  const storePath = config.get('storePath', '');
  return {
    storePath: storePath && absolute(storePath, folder),
    transcriptFolders: config.get<string[]>('transcriptFolders', []).map((path) => absolute(path, folder)),
    checkpoints: config.get<boolean | null>('checkpoints') ?? undefined,
    contextBudget: config.get('contextBudget', 4000),
    reflectMode: config.get('reflect.mode', 'interactive'),
    analyst: {
      provider: config.get('analyst.provider', 'off'),
      command: config.get('analyst.command', ''),
      model: config.get('analyst.model', ''),
      dailyTokens: config.get('analyst.dailyTokens', 100_000),
      timeoutSeconds: config.get('analyst.timeoutSeconds', 600),
    },
  };
}

/** The git that the editor found, for machines where none is on the PATH. */
export function editorGitPath(): string | undefined {
  const extension = vscode.extensions.getExtension<{ enabled: boolean; getAPI(version: 1): { git: { path: string } } }>(
    'vscode.git',
  );
  return extension?.isActive && extension.exports.enabled ? extension.exports.getAPI(1).git.path : undefined;
}

function absolute(path: string, folder: string): string {
  return /^~(?:$|[\\/])/.test(path) ? join(userHome(process.env), path.slice(1)) : resolve(folder, path);
}
