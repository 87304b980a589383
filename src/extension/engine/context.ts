import type { Context } from '../../core/app';

/** The editor's `forge.*` settings that operations need. */
export interface Settings {
  storePath: string;
  transcriptFolders: string[];
  /** Undefined leaves it as in the last scan. */
  checkpoints?: boolean;
  contextBudget: number;
  reflectMode: 'interactive' | 'automatic';
  analyst: {
    provider: 'off' | 'editor' | 'claude' | 'codex';
    command: string;
    model: string;
    dailyTokens: number;
    timeoutSeconds: number;
  };
}

/** The first argument of every operation. Operations run on a worker thread, and take and give plain data. */
export interface OperationContext extends Context {
  settings: Settings;
  /** Sends a prompt to the editor's language model, which only the extension host can reach. */
  askEditorModel(prompt: string, signal: AbortSignal): Promise<string>;
}
