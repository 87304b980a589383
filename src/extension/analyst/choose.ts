import * as vscode from 'vscode';
import type { Settings } from '../engine/context';
import type { Forge } from '../shell/forge';
import { showMessage } from '../shell/messages';
import { askChoice } from '../shell/prompts';
import { editorModels, findModel, modelKey } from './editor-model';

interface Choice extends vscode.QuickPickItem {
  provider: Settings['analyst']['provider'];
  model?: string;
}

/** A model counts tokens in its own way. */
const INPUT_SHARE = 0.85;

/** Lets the user pick a provider, and offers to try it. Choosing sends nothing. */
export async function chooseAnalyst(forge: Forge): Promise<void> {
  const choice = await pickAnalyst({ orOff: true });
  if (choice?.provider === 'off') void showMessage('info', 'The analyst is off. Nothing is sent to any model.');
  else if (choice)
    void showMessage('info', `The analyst is now ${choice.label}. Scans never use it.`, {
      'Test It': () => testAnalyst(forge).catch((error: unknown) => forge.showError(error)),
      Settings: () => vscode.commands.executeCommand('workbench.action.openSettings', 'forge.analyst'),
    });
}

/** Its name for a person, and the largest dossier that it takes, where that is known. */
export async function describeAnalyst({ analyst }: Settings): Promise<{ name: string; tokens?: number }> {
  if (analyst.provider !== 'editor') return { name: `your ${analyst.provider} command` };
  const { name, maxInputTokens } = await findModel(analyst.model);
  return { name, tokens: Math.floor(maxInputTokens * INPUT_SHARE) };
}

/** Saves the choice, and gives it. */
export async function pickAnalyst({ orOff }: { orOff: boolean }): Promise<Choice | undefined> {
  const config = vscode.workspace.getConfiguration('forge.analyst');
  const isCurrent = ({ provider, model }: Choice): boolean =>
    provider === config.get('provider') && (model === undefined || model === config.get('model'));
  const choice = await askChoice<Choice>(
    listChoices().then((all) =>
      all.slice(orOff ? 0 : 1).map((each) => (isCurrent(each) ? { ...each, description: 'current' } : each)),
    ),
    {
      title: 'Choose Analyst',
      placeHolder: 'A model is sent redacted excerpts when you deepen, reflect or ask for proposals',
    },
  );
  if (!choice) return undefined;

  const save = (key: string, value?: string): Thenable<void> =>
    config.update(key, value, vscode.ConfigurationTarget.Global);
  if (choice.provider !== 'off' && !isCurrent(choice)) {
    await save('model', choice.model);
    // A path that was set for one agent's command would otherwise be run with the other's options.
    if (config.get('provider') !== 'off') await save('command', undefined);
  }
  await save('provider', choice.provider);
  return choice;
}

async function listChoices(): Promise<Choice[]> {
  return [
    { provider: 'off', label: 'Off', detail: 'Forge works by rules alone, and nothing leaves this machine.' },
    ...(await editorModels()).map((model): Choice => ({
      provider: 'editor',
      model: modelKey(model),
      label: model.name,
      detail: `A language model of this editor, from ${model.vendor}.`,
    })),
    { provider: 'claude', label: 'Claude Code', detail: 'Your own claude command and login, without tools or hooks.' },
    { provider: 'codex', label: 'Codex', detail: 'Your own codex command and login, read-only and without a shell.' },
  ];
}

async function testAnalyst(forge: Forge): Promise<void> {
  const answer = await forge.withProgress('Asking the analyst', (work) => forge.change('tryAnalyst', undefined, work));
  await showMessage(answer.ok ? 'info' : 'warning', answer.ok ? 'The analyst answered correctly.' : answer.note, {
    'Show What Was Sent': () => vscode.commands.executeCommand('forge.showAnalystLog'),
  });
}
