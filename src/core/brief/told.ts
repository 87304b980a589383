// Hooks load this, so nothing that it imports may load zod.
import { appendFileSync, existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorCode, ifPresent, listFolder, removeIfEmpty } from '../base';

/** One time that a hook told an agent a lesson. */
export interface Delivery {
  /** The id that the lesson had at the time, which may since have become an alias. */
  lessonId: string;
  agent: string;
  conversationId: string;
  at: string;
  /** `start`, `prompt`, `file`, `failure`, `readded` or `guard`. */
  occasion: string;
}

export const DELIVERIES_FILE = 'advice/deliveries.jsonl';

const FOLDER = 'cache/told';

/** Agents delete a transcript after 30 days, and a conversation cannot be resumed without one. */
const KEPT_MS = 30 * 86_400_000;
export const MAX_CONTEXTS = 1000;

/** What one context window has been told. */
export interface Told {
  /** True only the first time for a key. */
  claim(key: string): boolean;
}

export function toldInMemory(): Told {
  const keys = new Set<string>();
  return { claim: (key) => !keys.has(key) && Boolean(keys.add(key)) };
}

const ANSWERED = 'answered-';

/**
 * Keeps an empty file for each key. Parallel calls run their hooks at once, and creating a file is a claim that
 * exactly one of them wins, without a lock.
 */
export class ToldOnDisk implements Told {
  private readonly folder: string;

  constructor(storeRoot: string, context: string) {
    this.folder = join(storeRoot, FOLDER, fileName(context));
  }

  claim(key: string): boolean {
    mkdirSync(this.folder, { recursive: true });
    try {
      writeFileSync(join(this.folder, fileName(key)), '', { flag: 'wx' });
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return false;
      throw error;
    }
  }

  /** Says what {@link claim} would, and claims nothing. */
  readonly foreseen: Told = { claim: (key) => !existsSync(join(this.folder, fileName(key))) };

  /**
   * An agent that has two of Forge's entries calls both with the same event. True for the entry that came first, also
   * when such an event comes again.
   */
  claimEvent(event: string, entry: string): boolean {
    const own = `${ANSWERED}${event} ${entry}`;
    return this.claim(ANSWERED + event) ? this.claim(own) : !this.foreseen.claim(own);
  }

  /** Forgets the lessons. */
  forget(): void {
    removeClaims(this.folder, (name) => !name.startsWith(ANSWERED));
  }
}

/** One append is never interleaved with another process's, so the log needs no lock. */
export function logDeliveries(storeRoot: string, deliveries: readonly Delivery[]): void {
  if (deliveries.length === 0) return;
  appendFileSync(join(storeRoot, DELIVERIES_FILE), deliveries.map((each) => `${JSON.stringify(each)}\n`).join(''));
}

/** Forgets the context windows that are over, and the oldest when there are too many. One that goes on is only told again. */
export function pruneTold(storeRoot: string, now: Date): void {
  listFolder(join(storeRoot, FOLDER))
    .map(({ name }) => join(storeRoot, FOLDER, name))
    .map((folder) => ({ folder, changed: ifPresent(() => statSync(folder).mtimeMs) ?? now.getTime() }))
    .sort((left, right) => right.changed - left.changed)
    .filter(({ changed }, index) => index >= MAX_CONTEXTS || changed < now.getTime() - KEPT_MS)
    .forEach(({ folder }) => removeClaims(folder));
}

/** A claim is an empty file, so anything else in the folder is somebody's own. */
function removeClaims(folder: string, isChosen: (name: string) => boolean = () => true): void {
  for (const entry of listFolder(folder).filter(({ name }) => isChosen(name))) {
    const file = join(folder, entry.name);
    if (entry.isFile() && ifPresent(() => statSync(file).size) === 0) rmSync(file, { force: true });
  }
  removeIfEmpty(folder);
}

function fileName(key: string): string {
  return key.replace(/[^\w-]/g, '_').slice(0, 200);
}
