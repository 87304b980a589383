import * as z from 'zod';
import { isHookLine, type HookSettings } from '../../hooks';
import { SERVER_NAME, type SettingsFormat } from './format';
import { JsonSettings } from './json-settings';

const Hook = z.looseObject({});
/** An event lists hooks, or groups of them. Gemini also keeps the names of disabled hooks beside its events. */
const Listed = z.union([
  z.looseObject({ hooks: z.array(Hook).optional() }),
  z.string().transform(() => ({ hooks: [] })),
]);
const HookFile = z.looseObject({
  version: z.unknown().optional(),
  hooks: z.record(z.string(), z.union([z.array(Listed), z.boolean().transform(() => [])])).optional(),
});
const McpSettings = z.looseObject({ mcpServers: z.record(z.string(), z.unknown()).optional() });

export const JSON_HOOKS: Record<HookSettings['layout'], SettingsFormat> = {
  grouped: hookFormat(undefined),
  flat: hookFormat(1),
};

/** `version` is what such a file must state. */
function hookFormat(version: number | undefined): SettingsFormat {
  return {
    blank: `${JSON.stringify({ version })}\n`,
    read(text, file) {
      const events = Object.entries(new JsonSettings(text, HookFile, file).value.hooks ?? {});
      const own = events.flatMap(([event, listed]) => {
        const found = listed.flatMap((item) => {
          if (isOwn(item)) return item;
          return item.hooks?.some(isOwn) ? { ...item, hooks: item.hooks.filter(isOwn) } : [];
        });
        return found.length > 0 ? [[event, found] as const] : [];
      });
      return own.length > 0 ? Object.fromEntries(own) : undefined;
    },
    append(text, file, entry) {
      const settings = new JsonSettings(text, HookFile, file);
      if (version && settings.value.version === undefined) settings.add(['version'], version);
      for (const [event, listed] of Object.entries(entry)) {
        for (const item of [listed].flat()) settings.add(['hooks', event, -1], item);
      }
      return settings.text;
    },
    remove(text, file, original) {
      const settings = new JsonSettings(text, HookFile, file);
      for (const [event, listed] of Object.entries(settings.value.hooks ?? {})) {
        // From the end, so that a removal moves nothing that is still to be looked at.
        for (const [position, item] of [...listed.entries()].reverse()) {
          const { hooks = [] } = item;
          const own = hooks.flatMap((hook, index) => (isOwn(hook) ? index : [])).reverse();
          const isAllOwn = isOwn(item) || (own.length > 0 && own.length === hooks.length);
          if (isAllOwn) settings.remove(['hooks', event, position], original);
          else for (const hook of own) settings.remove(['hooks', event, position, 'hooks', hook], original);
        }
      }
      return settings.text;
    },
  };
}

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

function isOwn({ command, bash, powershell }: z.infer<typeof Hook>): boolean {
  return isHookLine(String(command ?? bash ?? powershell));
}
