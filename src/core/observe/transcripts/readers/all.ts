import { claudeCode } from './claude-code';
import { codex } from './codex';
import type { TranscriptReader } from './reader';

/** A file goes to the first reader that recognises one of its records. */
export const READERS: TranscriptReader[] = [codex, claudeCode];
