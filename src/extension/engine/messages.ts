import type { Problem, Settled } from '../../core/app';
import type { Settings } from './context';

export interface Request {
  operation: string;
  input: unknown;
  folder: string;
  gitPath: string | undefined;
  trusted: boolean;
  settings: Settings;
}

/** A worker handles one request at a time, so only questions to the model need ids. */
export type ToWorker =
  | { type: 'run'; request: Request }
  | { type: 'cancel' }
  | { type: 'model-answer'; id: number; outcome: Settled<string> };

export type FromWorker =
  | { type: 'done'; outcome: Settled<unknown>; problems: Problem[] }
  | { type: 'progress'; message: string }
  | { type: 'model-question'; id: number; prompt: string }
  | { type: 'model-cancel'; id: number };
