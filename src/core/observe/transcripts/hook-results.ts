// How calls ended, as hooks saw them, for an agent whose transcripts do not say. There is a file for each conversation
// and day, which a scan reads like a transcript. Hooks load this, so nothing that it imports may load zod.
import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { quickHash } from '../../base';
import { isFileEdit, isGlance, type Call } from '../../calls';
import { SCAN_FILE, secretsIn, type Project, type Store } from '../../store';
import { FAILED_BUDGET, OK_BUDGET, condense, maskedEnds } from './condense';
import type { CallEvent } from './conversation';
import { maskKnownSecrets } from './known-secrets';

export const RESULTS_FOLDER = 'conversations/results';
/** Its groups are the conversation's id and the day. */
export const RESULTS_FILE = /^([\w-]+)\.(\d{4}-\d\d-\d\d)\.jsonl$/;

const LONGEST_COMMAND = 3000;
/** By then no hook adds to a day's file, and a scan has put it in the digest. */
const KEPT_MS = 2 * 86_400_000;

/** Keeps a masked extract of a command, a read or an edit, once the user has scanned. It holds no text of a file. */
export function recordCall(
  { storeRoot, root }: { storeRoot: string; root: string },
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
  // One append is never interleaved with another process's.
  appendFileSync(
    join(folder, `${fileId(conversationId)}.${endedAt.slice(0, 10)}.jsonl`),
    `${JSON.stringify({ recordedCall, session: conversationId, at, root })}\n`,
  );
}

/** Removes the files of past days, after a scan. One that it `skipped` stays. */
export function pruneResults({ store, now }: Project, skipped: readonly { file: string }[]): void {
  const unread = new Set(skipped.map(({ file }) => basename(file)));
  removeChosen(store, ([name, , day = '']) => Date.parse(day) < now().getTime() - KEPT_MS && !unread.has(name));
}

export function removeResults(store: Store, conversationIds: readonly string[]): void {
  const ids = new Set(conversationIds.map(fileId));
  removeChosen(store, ([, id = '']) => ids.has(id));
}

function removeChosen(store: Store, isChosen: (named: RegExpExecArray) => boolean): void {
  for (const name of store.list(RESULTS_FOLDER)) {
    const named = RESULTS_FILE.exec(basename(name));
    if (named && isChosen(named)) store.remove(name);
  }
}

function fileId(conversationId: string): string {
  return /^[\w-]{1,80}$/.test(conversationId) ? conversationId : quickHash(conversationId);
}
