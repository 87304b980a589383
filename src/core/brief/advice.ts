// Hooks load this, so nothing that it imports may load zod.
import { join } from 'node:path';
import type { Trigger } from '../lessons/landmines/trigger';
import { ForgeError } from '../store/errors';
import { readText } from '../store/files';
import type { Topic } from './relevance';

export const INDEX_FILE = 'advice/index.json';

/** Raise this when {@link Advice} changes in a way that an older hook would misread. */
export const INDEX_FORMAT = 1;

/** One lesson, ready to be told to an agent. */
export interface Advice extends Topic {
  id: string;
  /** Ids that it had earlier, under which a running conversation may have been told it. */
  aliases?: string[];
  /** One escaped and capped line. */
  text: string;
  /** It can come up in any task, so the start briefing may hold it. */
  general?: boolean;
  /** What an instruction file holds when it already says this. */
  rule?: string;
  /** The only agents that it concerns, such as those of one sandbox. */
  agents?: string[];
  trigger?: Trigger;
  /** For a landmine that someone stated: the command, and the error, that they gave. */
  stated?: { failing?: string; error?: string };
  guard?: boolean;
}

/** The published advice, best first. It is Forge's own output, and checking each entry would cost a hook more than its whole budget. */
export function readAdvice(storeRoot: string): Advice[] {
  const file = join(storeRoot, INDEX_FILE);
  const text = readText(file);
  if (text === undefined) {
    throw new ForgeError('no-index', `There is no advice at ${storeRoot}. Scan the project first.`);
  }
  const head = `{"format":${INDEX_FORMAT},"advice":[`;
  try {
    if (text.startsWith(head)) return (JSON.parse(text) as { advice: Advice[] }).advice;
  } catch {
    // Reported below, with the remedy.
  }
  throw new ForgeError('bad-index', `${file} is damaged or from another version of Forge. A scan writes it again.`);
}
