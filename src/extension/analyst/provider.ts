import { commandModel, type Analyst, type Model } from '../../core/app';
import type { OperationContext } from '../engine/context';

/** The analyst that the user chose, or undefined when it is off or the folder is not trusted. */
export function analystFor(context: OperationContext): Analyst | undefined {
  const { project, settings } = context;
  const { dailyTokens, timeoutSeconds } = settings.analyst;
  const model = project.trusted ? chosenModel(context) : undefined;
  return model && { model, dailyTokens, timeoutSeconds };
}

function chosenModel({ project, settings, askEditorModel }: OperationContext): Model | undefined {
  const { provider, command, model } = settings.analyst;
  if (provider === 'claude' || provider === 'codex') return commandModel({ provider, command, model }, project.env);
  if (provider !== 'editor') return undefined;
  return {
    name: model ? `editor (${model})` : 'editor',
    complete: async (prompt, signal) => ({ text: await askEditorModel(prompt, signal) }),
  };
}
