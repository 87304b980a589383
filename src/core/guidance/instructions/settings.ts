// The agents' settings that decide which instructions they load.
import { join } from 'node:path';
import picomatch from 'picomatch';
import * as z from 'zod';
import { parseJson, readLossily, type Environment } from '../../base';
import type { Worktree } from '../files/worktree';
import { CODEX_BYTES, codexLimitIn } from './loaded';

export interface AgentSettings {
  codexBytes: number;
  /** The names that Gemini is set to read, and the settings file that says so. */
  geminiFiles?: { names: string[]; source: string };
  /** The settings file in which Claude Code is told to leave a file out. */
  excludedIn(path: string): string | undefined;
}

const Names = z
  .union([z.string().transform((name) => [name]), z.array(z.string())])
  .optional()
  .catch(undefined);
const Settings = z.object({
  claudeMdExcludes: Names,
  context: z.object({ fileName: Names }).optional().catch(undefined),
  /** What Gemini called it before it grouped its settings. */
  contextFileName: Names,
});

/** The project's settings come before the person's own. */
export function readAgentSettings(tree: Worktree, person?: { userHome: string; env: Environment }): AgentSettings {
  const sources = (folder: string, names: string[], variable = ''): { file: string; source: string }[] => [
    ...names.map((name) => ({ file: join(tree.root, folder, name), source: `${folder}/${name}` })),
    ...(person ? names.slice(-1) : []).map((name) => ({
      file: join(person?.env[variable] || join(person?.userHome ?? '', folder), name),
      source: `~/${folder}/${name}`,
    })),
  ];
  const textOf = (file: string): string => tree.tolerate(() => readLossily(file)) ?? '';
  const settingsOf = ({
    file,
    source,
  }: {
    file: string;
    source: string;
  }): z.infer<typeof Settings> & { source: string } => {
    const text = textOf(file);
    return { ...(text.trim() ? tree.tolerate(() => parseJson(text, Settings, file)) : {}), source };
  };

  const [codexBytes = CODEX_BYTES] = sources('.codex', ['config.toml'], 'CODEX_HOME').flatMap(
    ({ file }) => codexLimitIn(textOf(file)) ?? [],
  );
  const [geminiFiles] = sources('.gemini', ['settings.json'])
    .map(settingsOf)
    .flatMap(({ context, contextFileName, source }) => {
      const names = context?.fileName ?? contextFileName;
      return names?.length ? { names, source } : [];
    });
  const claude = sources('.claude', ['settings.local.json', 'settings.json'], 'CLAUDE_CONFIG_DIR').map(settingsOf);
  return {
    codexBytes,
    geminiFiles,
    // Its patterns are held against absolute paths.
    excludedIn: (path) =>
      claude.find(({ claudeMdExcludes = [] }) =>
        picomatch.isMatch(`${tree.root.replaceAll('\\', '/')}/${path}`, claudeMdExcludes.filter(Boolean), {
          dot: true,
        }),
      )?.source,
  };
}
