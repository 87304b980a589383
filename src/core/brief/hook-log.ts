// Hooks load this, so nothing that it imports may load zod.
import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { clip, oneLine, readText, replaceFile } from '../base';
import { FORMAT_FILE, STORE_FORMAT, fieldsIn, formatIn, maskSecrets } from '../store';

export const LAST_CALL = 'last-call.json';
export const ERRORS = 'errors.jsonl';

const ERRORS_KEPT = 10;

/** Where a project's hooks leave word of themselves. */
export interface HookLogPlace {
  storeRoot: string;
  homeRoot: string;
  projectKey: string;
}

/** A hook never creates a store, nor writes to a newer version's. Its log is then kept in Forge's home. */
export function hookLogFolder(place: HookLogPlace): string {
  return storeStanding(place.storeRoot) === 'usable' ? join(place.storeRoot, 'advice') : hookHomeFolder(place);
}

/** For what a project's hooks keep outside its store. All of it may be deleted. */
export function hookHomeFolder({ homeRoot, projectKey }: HookLogPlace): string {
  return join(homeRoot, 'hooks', projectKey);
}

export function storeStanding(storeRoot: string): 'usable' | 'missing' | 'newer' {
  const text = readText(join(storeRoot, FORMAT_FILE));
  if (text === undefined) return 'missing';
  return (formatIn(text) ?? STORE_FORMAT) > STORE_FORMAT ? 'newer' : 'usable';
}

/** Keeps the last call, and the time of each agent's. */
export function logCall(place: HookLogPlace, call: { at: string; agent: string; event: string }): void {
  const file = join(hookLogFolder(place), LAST_CALL);
  const agents = { ...Object(fieldsIn(readText(file) ?? '').agents), [call.agent]: call.at };
  replace(file, `${JSON.stringify({ ...call, agents })}\n`);
}

export function logHookError(place: HookLogPlace, at: string, message: string): void {
  const file = join(hookLogFolder(place), ERRORS);
  const entry = JSON.stringify({ at, message: clip(oneLine(maskSecrets(message)), 500) });
  const earlier = readText(file)?.split('\n').filter(Boolean) ?? [];
  replace(file, `${[...earlier, entry].slice(-ERRORS_KEPT).join('\n')}\n`);
}

function replace(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  replaceFile(file, text, { flush: false });
}
