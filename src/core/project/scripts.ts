import { join } from 'node:path';
import * as z from 'zod';
import { ForgeError } from '../store/errors';
import { listFolder, readText } from '../store/files';
import { parseJson } from '../store/json';
import type { Project } from './project';

const Table = z.record(z.string(), z.string().catch('')).catch({});
const Manifest = z.object({
  packageManager: z.string().optional().catch(undefined),
  scripts: Table,
  dependencies: Table,
  devDependencies: Table,
  engines: Table,
  bin: z.unknown().optional(),
  exports: z.unknown().optional(),
});
type Manifest = z.infer<typeof Manifest>;

const RECIPE = /^@?([\w-]+)[^:=\n]*:(?!=).*((?:\n[ \t]+.*)*)/gm;
const MISE_TASK = /^\[tasks\."?([\w:-]+)"?\]((?:\n(?!\[).*)*)/gm;
/** Files that define commands, and how each spells a name and its body. */
const DEFINITIONS: Record<string, RegExp> = {
  Makefile: RECIPE,
  justfile: RECIPE,
  'mise.toml': MISE_TASK,
  '.mise.toml': MISE_TASK,
  '.cargo/config.toml': /(?<=^\[alias\][^[]*)^([\w-]+)\s*=(.*)/gm,
};

/** The commands that the project defines at its root, by name, with what they run. */
export function readScripts(project: Project): Map<string, string> {
  const defined = Object.entries(DEFINITIONS).flatMap(([file, pattern]) =>
    [...(readProjectFile(project, file) ?? '').matchAll(pattern)].map(
      ([, name = '', body = '']) => [name, body] as const,
    ),
  );
  const files = listFolder(join(project.root, 'mise-tasks')).map(({ name }) => [name, ''] as const);
  const scripts = ['composer.json', 'package.json'].flatMap((file) =>
    Object.entries(parseManifest(readProjectFile(project, file))?.scripts ?? {}),
  );
  return new Map([...files, ...defined, ...scripts]);
}

/** Undefined for a manifest that is missing or broken, which is the package manager's to report. */
export function parseManifest(text: string | undefined): Manifest | undefined {
  try {
    return text ? parseJson(text, Manifest, 'package.json') : undefined;
  } catch (error) {
    if (error instanceof ForgeError) return undefined;
    throw error;
  }
}

export function readProjectFile(project: Project, path: string): string | undefined {
  return project.store.tolerate('.', () => readText(join(project.root, path)));
}
