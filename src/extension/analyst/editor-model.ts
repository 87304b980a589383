import type { ExtensionContext } from 'vscode';
import type { Settings } from '../engine/context';

export async function askEditorModel(
  context: ExtensionContext,
  settings: Settings,
  prompt: string,
  signal: AbortSignal,
): Promise<string> {
  signal.throwIfAborted();
  throw new Error(`${context.extension.id} cannot ask ${settings.analyst.model} ${prompt.length} characters yet.`);
}
