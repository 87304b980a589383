import * as z from 'zod';
import { ForgeError } from '../../store/errors';
import { JsonSettings } from './json-settings';
import { shellWord } from './launcher';

/** Forge's entry in one kind of settings file. Null stands for a file that does not exist. */
export interface Entry {
  /** Replaces any entry that Forge already has there. */
  add(text: string | null, file: string, paths: { launcher: string; root: string }): string | null;
  remove(text: string | null, file: string): string | null;
}

const HookSettings = z.looseObject({
  hooks: z
    .record(
      z.string(),
      z.array(z.looseObject({ hooks: z.array(z.looseObject({ command: z.unknown().optional() })).optional() })),
    )
    .optional(),
});
const McpSettings = z.looseObject({ mcpServers: z.record(z.string(), z.unknown()).optional() });

const OWN_HOOK = /forge-reflect'? hook\b/;
const SERVER_NAME = 'forge-reflect';
const TOML_TABLE = `[mcp_servers.${SERVER_NAME}]`;
const OWN_TABLE = /(?:(?<=\n)\n)?^\[mcp_servers\.forge-reflect\][^\n]*(?:\n|$)(?:^[^[#\n][^\n]*(?:\n|$))*/m;

/** Hooks for the given events, each with the tools that it is limited to, if any. */
export function hookEntry(agent: string, events: Record<string, string | undefined>): Entry {
  const without = (text: string | null, file: string): JsonSettings<z.infer<typeof HookSettings>> => {
    const settings = new JsonSettings(text, HookSettings, file);
    for (const [event, groups] of Object.entries(settings.value.hooks ?? {})) {
      // From the end, so that a removal moves nothing that is still to be looked at.
      for (const [group, { hooks = [] }] of [...groups.entries()].reverse()) {
        const own = [...hooks.keys()].filter((hook) => OWN_HOOK.test(String(hooks[hook]?.command))).reverse();
        if (own.length > 0 && own.length === hooks.length) settings.remove(['hooks', event, group]);
        else for (const hook of own) settings.remove(['hooks', event, group, 'hooks', hook]);
      }
    }
    return settings;
  };
  return {
    remove: (text, file) => without(text, file).text,
    add(text, file, { launcher }) {
      const settings = without(text, file);
      const call = `hook --agent ${agent}`;
      const windows = agent === 'codex' && process.platform === 'win32';
      const hook = {
        type: 'command',
        // If Forge's home is deleted, the agent must not show an error at every call.
        command: `${shellWord(launcher)} ${call} || true`,
        commandWindows: windows ? `cmd /c "${launcher}.cmd" ${call}` : undefined,
        timeout: 3,
      };
      for (const [event, matcher] of Object.entries(events)) {
        settings.add(['hooks', event, -1], { matcher, hooks: [hook] });
      }
      return settings.text;
    },
  };
}

export const JSON_MCP_ENTRY: Entry = {
  add(text, file, { launcher, root }) {
    const settings = new JsonSettings(text, McpSettings, file);
    settings.remove(['mcpServers', SERVER_NAME]);
    settings.add(['mcpServers', SERVER_NAME], serverCommand(launcher, root));
    return settings.text;
  },
  remove(text, file) {
    const settings = new JsonSettings(text, McpSettings, file);
    settings.remove(['mcpServers', SERVER_NAME]);
    return settings.text;
  },
};

export const TOML_MCP_ENTRY: Entry = {
  add(text, file, { launcher, root }) {
    const rest = this.remove(text, file) ?? '';
    if (/^\s*mcp_servers\s*=/m.test(rest)) {
      throw new ForgeError('inline-table', `${file} sets mcp_servers inline, so no table can be added to it.`);
    }
    const { command, args } = serverCommand(launcher, root);
    // A JSON string is also a TOML string.
    const table = [TOML_TABLE, `command = ${JSON.stringify(command)}`, `args = ${JSON.stringify(args)}`, ''];
    return rest + (rest && (rest.endsWith('\n') ? '\n' : '\n\n')) + table.join('\n');
  },
  remove: (text) => (text?.includes(TOML_TABLE) ? text.replace(OWN_TABLE, '') || null : text),
};

function serverCommand(launcher: string, root: string): { command: string; args: string[] } {
  const args = ['mcp', '--repo', root];
  return process.platform === 'win32'
    ? { command: 'cmd', args: ['/c', `${launcher}.cmd`, ...args] }
    : { command: launcher, args };
}
