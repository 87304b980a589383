import type { Fields } from '../base';
import type { Launcher } from './command-line';

/** What an event means to Forge, whatever the agent calls it. */
export type HookKind = 'start' | 'prompt' | 'attempt' | 'result' | 'end';

/** Advice to pass on, or a guard's reason to ask the person or to refuse the call. */
export interface HookAnswer {
  action: 'tell' | 'ask' | 'deny';
  text: string;
}

/** How a guard's reason begins. Some agents record the call that it stopped as one that failed. */
export const GUARD_NOTICE = 'Forge guards against this call';

export interface Speaker {
  /** Empty when the caller names none, as a script may. */
  conversationId: string;
  /** The subagent that made the call, which has a context window of its own. */
  subagent: string;
  cwd: string;
}

/** How a call ended. */
export interface Result {
  status: 'ok' | 'failed' | 'denied' | 'cancelled' | 'unknown';
  exitCode?: number;
  /** What the tool printed or returned. Only a command's is used: a file's own text may quote any error. */
  printed?: string;
  /** The client's report of a failure. */
  error?: string;
  durationMs?: number;
}

/** All that Forge knows of one agent's hooks. */
export interface HookClient {
  agent: string;
  /** Agents run each other's entries, so the payload says who is calling. */
  recognises(fields: Fields): boolean;
  events: Readonly<Record<string, HookKind>>;
  /** For a payload that does not name its event in `hook_event_name`. */
  eventOf?(fields: Fields): string;
  /** What differs from `session_id`, `agent_id` and `cwd`. */
  speakerOf?(fields: Fields): Partial<Speaker>;
  /** What the person typed, where `prompt` holds more. */
  promptOf?(fields: Fields): string;
  resultOf(fields: Fields): Result;
  /** When its model does not get advice. Since a lesson is told once, it is then saved for a moment that counts. */
  deafAt?: readonly HookKind[];
  /** Whether a hook can have the person asked. If not, a guard refuses the call once. */
  canAsk: boolean;
  reply(answer: HookAnswer, event: string): object;
  /** What to print when there is nothing to say. */
  silence?: object;
  /** Its transcripts hold no results, so Forge keeps those that hooks see. */
  isRecorded?: true;
  /** Absent when another client's entry serves it. */
  settings?: HookSettings;
}

/** Where Forge's entry goes, and what it is. */
export interface HookSettings {
  /** The name in the entry and in Connect Agent, where it serves more than one client. */
  agent?: string;
  /** Relative to the project. */
  file: string;
  /** Under each event, `grouped` files list groups of hooks with their matcher, and `flat` ones list the hooks. */
  layout: 'grouped' | 'flat';
  /** The events to be called at, each with the tools that it is limited to, if any. */
  events: Readonly<Record<string, string | undefined>>;
  hook(launcher: Launcher): Record<string, unknown>;
  /** What the person has to do or know afterwards. */
  note?: string;
  /** In a linked worktree the agent reads the main checkout's file, and only if the file's folder is in the worktree too. */
  ofMainCheckout?: true;
}
