import type { HookClient } from '../client';
import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilotChat, copilotCli } from './copilot';
import { cursor } from './cursor';
import { gemini } from './gemini';

/** A payload goes to the first client that recognises it. */
export const HOOK_CLIENTS: readonly HookClient[] = [claudeCode, codex, cursor, gemini, copilotChat, copilotCli];
