import { holdsFirstHookLine, type HookSettings, type Launcher } from '../../../hooks';
import type { OwnEntry, SettingsFormat } from '../../settings/format';
import { JSON_HOOKS, JSON_MCP } from '../../settings/json-formats';
import { withEntry, withoutEntry } from '../../settings/own-entry';
import { TOML_MCP } from '../../settings/toml-format';

interface Paths {
  launcher: Launcher;
  root: string;
}

/** Forge's entry in one kind of settings file. Null stands for a file that does not exist. */
export interface Entry {
  isIn(text: string, file: string): boolean;
  /** An earlier Forge wrote it in a way that some agent or shell cannot run. */
  isOutdated?(text: string, file: string): boolean;
  /** Brings up to date any entry that Forge already has there. */
  add(text: string | null, file: string, paths: Paths): string | null;
  /** `original` is the file as the entry found it. What it had stays, even when empty. */
  remove(text: string | null, file: string, original?: string | null): string | null;
}

export function hookEntry(settings: HookSettings): Entry {
  const format = JSON_HOOKS[settings.layout];
  return {
    ...entryOf(format, ({ launcher }) => listedHooks(settings, settings.hook(launcher))),
    isOutdated: (text, file) => holdsFirstHookLine(format.read(text, file)),
  };
}

/** The hook under each of the agent's events, as its settings list them. */
export function listedHooks({ layout, events }: HookSettings, hook: object): OwnEntry {
  const listed = layout === 'flat' ? hook : { hooks: [hook] };
  return Object.fromEntries(
    Object.entries(events).map(([event, matcher]) => [event, [{ ...(matcher && { matcher }), ...listed }]]),
  );
}

export const JSON_MCP_ENTRY = serverEntry(JSON_MCP);
export const TOML_MCP_ENTRY = serverEntry(TOML_MCP);

/** What the person or the agent has added to the server, such as approvals of its tools, survives an update. */
function serverEntry(format: SettingsFormat): Entry {
  return entryOf(format, ({ launcher, root }, present) => ({ ...present, ...serverCommand(launcher, root) }));
}

function entryOf(format: SettingsFormat, wanted: (paths: Paths, present?: OwnEntry) => OwnEntry): Entry {
  return {
    isIn: (text, file) => format.read(text, file) !== undefined,
    add: (text, file, paths) => withEntry(format, text, file, wanted(paths, format.read(text ?? '', file))),
    remove: (text, file, original = null) => withoutEntry(format, text, file, original),
  };
}

function serverCommand({ path, isWindows }: Launcher, root: string): { command: string; args: string[] } {
  const args = ['mcp', '--repo', root];
  // Without `call`, cmd would take the first and the last quotation mark for a pair when both paths have spaces.
  return isWindows ? { command: 'cmd', args: ['/d', '/c', 'call', `${path}.cmd`, ...args] } : { command: path, args };
}
