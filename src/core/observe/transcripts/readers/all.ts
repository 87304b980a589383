import { claudeCode } from './claude-code';
import { codex } from './codex';
import { copilotChat } from './copilot-chat';
import { copilotCli } from './copilot-cli';
import { cursor } from './cursor';
import { gemini } from './gemini';
import { opencode } from './opencode';
import { pi } from './pi';
import type { TranscriptReader } from './reader';

/** A file goes to the first reader that recognises one of its records. */
export const READERS: TranscriptReader[] = [codex, claudeCode, copilotCli, copilotChat, gemini, cursor, opencode, pi];
