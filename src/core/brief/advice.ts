// Hooks load this, so nothing that it imports may load zod.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ForgeError, ifPresent, unescapeText } from '../base';
import { isQuotable, type Trigger } from '../learn';
import { MASKING_VERSION } from '../store';
import type { Topic } from './relevance';

export const INDEX_FILE = 'advice/index.json';

/** Raise this when {@link Advice} changes in a way that an older hook would misread. */
const INDEX_FORMAT = 1;

/** One lesson, ready to be told to an agent. */
export interface Advice extends Topic {
  id: string;
  /** Ids that it had earlier, under which a running conversation may have been told it. */
  aliases?: string[];
  /** One escaped and capped line. */
  text: string;
  /** It can come up in any task, so the start briefing may hold it. */
  general?: boolean;
  /** It concerns one past change, whose lines an edit could add back. */
  narrow?: boolean;
  /** What an instruction file holds when it already says this. */
  rule?: string;
  /** The only agents that it concerns, such as those of one sandbox. */
  agents?: string[];
  trigger?: Trigger;
  /** Texts of which a call must hold one for the trigger to match. Testing these first spares most calls the parser. */
  hints?: string[];
  /** For a landmine that someone stated: the command, and the error, that they gave. */
  stated?: { failing?: string; error?: string };
  /** For a shared lesson: the commands and errors that it applies to, and the ways of calling those that are the mistake. */
  shared?: { commands: string[]; attempts: Trigger['attempts']; errors: string[] };
  /** The agent must ask first: before the mistaken `call`, or before it adds reverted `lines` back. */
  guard?: 'call' | 'lines';
  /** It is here for its guard, and is not told otherwise. */
  onlyGuards?: boolean;
}

/** The index as ASCII, which is read several times faster than UTF-8. */
export function indexText(advice: readonly Advice[]): string {
  const json = JSON.stringify({ format: INDEX_FORMAT, advice, masking: MASKING_VERSION });
  return json.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The published advice, best first. It is Forge's own output, and a check of each entry would double a hook's time. */
export function readAdvice(storeRoot: string): Advice[] {
  const file = join(storeRoot, INDEX_FILE);
  const text = ifPresent(() => readFileSync(file, 'latin1'));
  if (text === undefined) {
    throw new ForgeError('not_found', `There is no advice at ${storeRoot}. Scan the project first.`);
  }
  const advice = parseAdvice(text);
  if (advice) return advice;
  throw new ForgeError('failed', `${file} is damaged or from another version of Forge. A scan writes it again.`);
}

/** Undefined when the text is damaged, or from another version. */
export function parseAdvice(text: string): Advice[] | undefined {
  if (!text.startsWith(`{"format":${INDEX_FORMAT},"advice":[`)) return undefined;
  try {
    const { advice, masking = 0 } = JSON.parse(text) as { advice: Advice[]; masking?: number };
    // Until the first scan after an update, the index is as an earlier version saw fit.
    return masking < MASKING_VERSION ? advice.filter((each) => isQuotable(unescapeText(each.text))) : advice;
  } catch {
    return undefined;
  }
}
