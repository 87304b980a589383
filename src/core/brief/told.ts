// Hooks load this, so nothing that it imports may load zod.
import { appendFileSync, existsSync, mkdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { deleteFile, errorCode, ifPresent, listFolder, quickHash, removeIfEmpty, whenFree } from '../base';

/** One time that a hook told an agent a lesson. */
export interface Delivery {
  /** The id that the lesson had at the time, which may since have become an alias. */
  lessonId: string;
  agent: string;
  conversationId: string;
  at: string;
  /** `start`, `prompt`, `file`, `command`, `failure`, `readded` or `guard`. */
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
  private answering: boolean | undefined;

  /** `event` identifies what the hook was called for, and `entry` the line of the agent's settings that called it. */
  constructor(
    storeRoot: string,
    context: string,
    private readonly call: { event(): string; entry: string },
  ) {
    this.folder = join(storeRoot, FOLDER, fileName(context));
  }

  claim(key: string): boolean {
    return !this.has(key) && this.isAnswering() && this.create(key);
  }

  /**
   * An agent that has two of Forge's entries calls both with the same event. The first that has something to say
   * answers, also when such an event comes again. Most calls never ask, and so leave no claim behind.
   */
  isAnswering(): boolean {
    if (this.answering !== undefined) return this.answering;
    const event = ANSWERED + quickHash(this.call.event());
    const own = `${event} ${this.call.entry}`;
    return (this.answering = this.create(event) ? this.create(own) : this.has(own));
  }

  /** Forgets the lessons. */
  forget(): void {
    if (this.isAnswering()) removeClaims(this.folder, (name) => !name.startsWith(ANSWERED));
  }

  private has(key: string): boolean {
    return existsSync(join(this.folder, fileName(key)));
  }

  private create(key: string): boolean {
    mkdirSync(this.folder, { recursive: true });
    try {
      writeFileSync(join(this.folder, fileName(key)), '', { flag: 'wx' });
      return true;
    } catch (error) {
      if (errorCode(error) === 'EEXIST') return false;
      throw error;
    }
  }
}

/** One append is never interleaved with another process's, so the log needs no lock. */
export function logDeliveries(storeRoot: string, deliveries: readonly Delivery[]): void {
  if (deliveries.length === 0) return;
  const lines = deliveries.map((each) => `${JSON.stringify(each)}\n`).join('');
  whenFree(() => appendFileSync(join(storeRoot, DELIVERIES_FILE), lines));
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
    if (entry.isFile() && ifPresent(() => statSync(file).size) === 0) deleteFile(file);
  }
  removeIfEmpty(folder);
}

function fileName(key: string): string {
  return key.replace(/[^\w-]/g, '_').slice(0, 200);
}
