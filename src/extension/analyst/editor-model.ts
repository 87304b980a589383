import * as vscode from 'vscode';
import { ForgeError, MAX_REPLY_CHARACTERS, describeCause, errorCode } from '../../core/app';
import type { Settings } from '../engine/context';

const NO_CONSENT = "Forge has no permission to use the editor's model";
const REFUSALS: Record<string, string> = {
  NoPermissions: NO_CONSENT,
  Blocked: "the editor's model is blocked, or its quota is used up",
  NotFound: "the editor's model is no longer there",
};

/** Sends one prompt to the chosen model of the editor, with no tools, and gives its whole reply. */
export async function askEditorModel(
  context: vscode.ExtensionContext,
  settings: Settings,
  prompt: string,
  signal: AbortSignal,
): Promise<string> {
  const model = await findModel(settings.analyst.model);
  if (context.languageModelAccessInformation?.canSendRequest(model) === false)
    throw new ForgeError('not_started', NO_CONSENT);
  if ((await model.countTokens(prompt)) > model.maxInputTokens)
    throw new ForgeError('not_started', `the question is too long for ${model.name}`);

  signal.throwIfAborted();
  const cancellation = new vscode.CancellationTokenSource();
  signal.addEventListener('abort', () => cancellation.cancel(), { once: true });
  try {
    const justification = 'Forge sends redacted excerpts of transcripts, to judge and word its lessons.';
    const message = vscode.LanguageModelChatMessage.User(prompt);
    const response = await model.sendRequest([message], { justification }, cancellation.token);
    let reply = '';
    for await (const part of response.text) {
      reply += part;
      if (signal.aborted || reply.length > MAX_REPLY_CHARACTERS) break;
    }
    return reply;
  } catch (error) {
    const refusal = REFUSALS[errorCode(error) ?? ''];
    if (refusal) throw new ForgeError('not_started', refusal);
    throw new ForgeError('failed', `${model.name} failed: ${describeCause(error)}`);
  } finally {
    cancellation.cancel();
    cancellation.dispose();
  }
}

/** None in an editor that lacks the API, as some forks do. */
export async function editorModels(): Promise<vscode.LanguageModelChat[]> {
  return typeof vscode.lm?.selectChatModels === 'function' ? vscode.lm.selectChatModels() : [];
}

/** The value of `forge.analyst.model` that means exactly this model. Vendors can share an id. */
export function modelKey(model: vscode.LanguageModelChat): string {
  return `${model.vendor}/${model.id}`;
}

/** A model that was named and is gone is never replaced by another, which may be another company's. */
export async function findModel(wanted: string): Promise<vscode.LanguageModelChat> {
  const models = await editorModels();
  const model = wanted
    ? models.find((each) => [modelKey(each), each.id, each.family, each.name].includes(wanted))
    : models[0];
  if (model) return model;
  throw new ForgeError('not_started', `the editor has no language model${wanted ? ` named ${wanted}` : ''}`);
}
