import * as z from 'zod';
import { SERVER_NAME, type SettingsFormat } from './format';
import { JsonSettings } from './json-settings';

const Hook = z.looseObject({ command: z.unknown().optional() });
const HookSettings = z.looseObject({
  hooks: z.record(z.string(), z.array(z.looseObject({ hooks: z.array(Hook).optional() }))).optional(),
});
const McpSettings = z.looseObject({ mcpServers: z.record(z.string(), z.unknown()).optional() });

/** The launcher as one shell word, and its call. A command that a person built around Forge is theirs. */
const OWN_COMMAND =
  /^(?:[\w/.:@+-]*\/bin\/forge-reflect|'(?:[^']|'\\'')*\/bin\/forge-reflect') hook --agent [\w-]+ \|\| true$/;

export const JSON_HOOKS: SettingsFormat = {
  blank: '{}\n',
  read(text, file) {
    const events = Object.entries(new JsonSettings(text, HookSettings, file).value.hooks ?? {});
    const own = events.flatMap(([event, groups]) => {
      const found = groups.flatMap((group) =>
        group.hooks?.some(isOwn) ? { ...group, hooks: group.hooks.filter(isOwn) } : [],
      );
      return found.length > 0 ? [[event, found] as const] : [];
    });
    return own.length > 0 ? Object.fromEntries(own) : undefined;
  },
  append(text, file, entry) {
    const settings = new JsonSettings(text, HookSettings, file);
    for (const [event, groups] of Object.entries(entry)) {
      for (const group of [groups].flat()) settings.add(['hooks', event, -1], group);
    }
    return settings.text;
  },
  remove(text, file, original) {
    const settings = new JsonSettings(text, HookSettings, file);
    for (const [event, groups] of Object.entries(settings.value.hooks ?? {})) {
      // From the end, so that a removal moves nothing that is still to be looked at.
      for (const [group, { hooks = [] }] of [...groups.entries()].reverse()) {
        const own = hooks.flatMap((hook, index) => (isOwn(hook) ? index : [])).reverse();
        if (own.length > 0 && own.length === hooks.length) settings.remove(['hooks', event, group], original);
        else for (const hook of own) settings.remove(['hooks', event, group, 'hooks', hook], original);
      }
    }
    return settings.text;
  },
};

export const JSON_MCP: SettingsFormat = {
  blank: '{}\n',
  read(text, file) {
    const server = new JsonSettings(text, McpSettings, file).value.mcpServers?.[SERVER_NAME];
    return server === undefined ? undefined : { ...(server instanceof Object ? server : {}) };
  },
  append(text, file, entry) {
    const settings = new JsonSettings(text, McpSettings, file);
    settings.add(['mcpServers', SERVER_NAME], entry);
    return settings.text;
  },
  remove(text, file, original) {
    const settings = new JsonSettings(text, McpSettings, file);
    settings.remove(['mcpServers', SERVER_NAME], original);
    return settings.text;
  },
};

function isOwn({ command }: z.infer<typeof Hook>): boolean {
  return OWN_COMMAND.test(String(command));
}
