import type { OwnEntry, SettingsFormat } from '../../settings/format';
import { JSON_HOOKS, JSON_MCP } from '../../settings/json-formats';
import { withEntry, withoutEntry } from '../../settings/own-entry';
import { TOML_MCP } from '../../settings/toml-format';
import { shellWord } from './shell-word';

interface Paths {
  launcher: string;
  root: string;
}

/** Forge's entry in one kind of settings file. Null stands for a file that does not exist. */
export interface Entry {
  isIn(text: string, file: string): boolean;
  /** Brings up to date any entry that Forge already has there. */
  add(text: string | null, file: string, paths: Paths): string | null;
  /** `original` is the file as the entry found it. What it had stays, even when empty. */
  remove(text: string | null, file: string, original?: string | null): string | null;
}

/** Hooks for the given events, each with the tools that it is limited to, if any. */
export function hookEntry(agent: string, events: Record<string, string | undefined>): Entry {
  return entryOf(JSON_HOOKS, ({ launcher }) => {
    const call = `hook --agent ${agent}`;
    const windows = agent === 'codex' && process.platform === 'win32';
    const hook = {
      type: 'command',
      // If Forge's home is deleted, the agent must not show an error at every call.
      command: `${shellWord(launcher)} ${call} || true`,
      ...(windows && { commandWindows: `cmd /c "${launcher}.cmd" ${call}` }),
      timeout: 3,
    };
    return Object.fromEntries(
      Object.entries(events).map(([event, matcher]) => [event, [{ ...(matcher && { matcher }), hooks: [hook] }]]),
    );
  });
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

function serverCommand(launcher: string, root: string): { command: string; args: string[] } {
  const args = ['mcp', '--repo', root];
  return process.platform === 'win32'
    ? { command: 'cmd', args: ['/c', `${launcher}.cmd`, ...args] }
    : { command: launcher, args };
}
