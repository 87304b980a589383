// How calls ended, as hooks saw them, for an agent whose transcripts do not say. Hooks append to a file for each
// conversation. A scan seals it, reads it like a transcript and removes it: only the digest is masked with all that
// the conversation shows to be secret. Hooks load this, so nothing that it imports may load zod.
import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { quickHash, whenFree } from '../../base';
import { isFileEdit, isGlance, type Call } from '../../calls';
import { SCAN_FILE, secretsIn, type Store } from '../../store';
import { FAILED_BUDGET, OK_BUDGET, condense, maskedEnds } from './condense';
import type { CallEvent } from './conversation';
import { maskKnownSecrets } from './known-secrets';

export const RESULTS_FOLDER = 'conversations/results';
/** Its group is the conversation's id. */
export const SEALED_RESULTS = /^([\w-]+)\.[0-9a-f]{12}\.results\.jsonl$/;
const OPEN = '.open.results.jsonl';

const LONGEST_COMMAND = 3000;

/** Keeps a masked extract of a command, a read or an edit, once the user has scanned. It holds no text of a file. */
export function recordCall(
  storeRoot: string,
  { conversationId, id, endedAt }: { conversationId: string; id: string; endedAt: string },
  call: Call,
): void {
  const isKept = call.action === 'shell' || call.action === 'read' || isFileEdit(call);
  if (!isKept || !existsSync(join(storeRoot, SCAN_FILE))) return;
  const { input, output = '', status } = call;
  const at = new Date(Date.parse(endedAt) - (call.durationMs ?? 0)).toISOString();
  const event = { ...call, type: 'call', id: id || `call-${quickHash(at + input)}`, at, args: undefined } as CallEvent;
  event.input = maskedEnds(input, LONGEST_COMMAND);
  event.output = status === 'ok' && isGlance(call) ? '' : condense(output, status === 'ok' ? OK_BUDGET : FAILED_BUDGET);
  maskKnownSecrets([{ facts: {}, events: [event] }], secretsIn(`${input}\n${output}`));
  const recordedCall = { ...event, type: undefined, at: undefined };
  const folder = join(storeRoot, RESULTS_FOLDER);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = join(folder, fileId(conversationId) + OPEN);
  // One append is never interleaved with another process's.
  whenFree(() => appendFileSync(file, `${JSON.stringify({ recordedCall, session: conversationId, at })}\n`));
}

/** Gives each open file a name that no hook appends to, and that no earlier reading had. */
export function sealResults(store: Store): void {
  for (const name of store.list(RESULTS_FOLDER).filter((each) => each.endsWith(OPEN))) {
    const mark = quickHash(`${Date.now()} ${Math.random()}`);
    store.tolerate(name, () => store.move(name, name.replace(OPEN, `.${mark}.results.jsonl`)));
  }
}

/** Removes the sealed files after a scan, which has digested them unless they were forgotten or `skipped`. */
export function removeReadResults(store: Store, skipped: readonly { file: string }[]): void {
  const unread = new Set(skipped.map(({ file }) => basename(file)));
  removeChosen(store, (name) => SEALED_RESULTS.test(name) && !unread.has(name));
}

export function removeResults(store: Store, conversationIds: readonly string[]): void {
  const ids = new Set(conversationIds.map(fileId));
  removeChosen(store, (name) => name.endsWith('.results.jsonl') && ids.has(name.split('.')[0] ?? ''));
}

/** The conversation whose results a file holds. Undefined for a transcript. */
export function ownerOfResults(file: string): string | undefined {
  return SEALED_RESULTS.exec(basename(file))?.[1];
}

function removeChosen(store: Store, isChosen: (name: string) => boolean): void {
  for (const name of store.list(RESULTS_FOLDER)) if (isChosen(basename(name))) store.remove(name);
}

function fileId(conversationId: string): string {
  return /^[\w-]{1,80}$/.test(conversationId) ? conversationId : quickHash(conversationId);
}
