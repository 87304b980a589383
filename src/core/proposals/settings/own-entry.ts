import { isDeepStrictEqual } from 'node:util';
import { MalformedFile } from '../../base';
import { HOOK_CLIENTS } from '../../hooks';
import { targetOf } from '../facts';
import type { Inputs } from '../inputs';
import type { FileChange } from '../proposal';
import { appliedHere } from '../review/applied';
import type { OwnEntry, SettingsFormat } from './format';
import { JSON_HOOKS, JSON_MCP } from './json-formats';
import { TOML_MCP } from './toml-format';

/** The text with this entry in place of any that Forge has there. Null stands for a file that does not exist. */
export function withEntry(format: SettingsFormat, text: string | null, file: string, entry: OwnEntry): string {
  const present = text ?? '';
  if (isDeepStrictEqual(format.read(present, file), entry)) return present;
  return format.append(format.remove(present, file, present), file, entry);
}

/** The text without Forge's entry. `original` is the file as the entry found it: only one that Forge made is deleted. */
export function withoutEntry(
  format: SettingsFormat,
  text: string | null,
  file: string,
  original: string | null,
): string | null {
  const entry = text === null ? undefined : format.read(text, file);
  if (text === null || !entry) return text;
  const remove = (from: string): string => format.remove(from, file, original ?? '');
  const rest = remove(text);
  if (original === null) return rest.replace(/\s/g, '') === format.blank.trim() ? null : rest;
  // Adding and removing can move white space. Where nothing else has changed, the person's own comes back.
  return unlessMalformed(() => remove(withEntry(format, original, file, entry))) === rest ? original : rest;
}

/** Gives a settings file the entry that a change would leave it, or none, and leaves all its other settings as they are now. */
export function withEntryOf(inputs: Inputs, change: FileChange, current: string | null): string | null {
  const { path, before, after } = change;
  const formats = formatsOf(path);
  const entryIn = (format: SettingsFormat, text: string | null): unknown =>
    unlessMalformed(() => format.read(text ?? '', path));
  // Of two entries in one file, the other one is among the settings that stay.
  const changed = formats.filter((format) => !isDeepStrictEqual(entryIn(format, before), entryIn(format, after)));
  return (changed.length > 0 ? changed : formats).reduce((text, format) => {
    const entry = format.read(after ?? '', path);
    return entry ? withEntry(format, text, path, entry) : withoutEntry(format, text, path, originalOf(inputs, path));
  }, current);
}

/** What a settings file held before Forge's first entry came. With no record of that, the file counts as the person's. */
export function originalOf(inputs: Inputs, path: string): string | null {
  const formats = formatsOf(path);
  const lacksEntry = (text: string | null): boolean =>
    !formats.some((format) => unlessMalformed(() => format.read(text ?? '', path)));
  const last = appliedHere(inputs)
    .map(targetOf)
    .findLast((change) => change.path === path && (lacksEntry(change.before) || lacksEntry(change.after)));
  return last && lacksEntry(last.before) ? last.before : formats[0].blank;
}

/** Gemini keeps hooks and servers in one file. */
function formatsOf(path: string): [SettingsFormat, ...SettingsFormat[]] {
  if (path.endsWith('.toml')) return [TOML_MCP];
  const layout = HOOK_CLIENTS.find(({ settings }) => settings?.file === path)?.settings?.layout;
  if (!layout) return [JSON_MCP];
  return path.startsWith('.gemini/') ? [JSON_HOOKS[layout], JSON_MCP] : [JSON_HOOKS[layout]];
}

/** An earlier text may have been broken, which says nothing about the file as it is now. */
function unlessMalformed<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (error instanceof MalformedFile) return undefined;
    throw error;
  }
}
