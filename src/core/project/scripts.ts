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
/** Files that define commands, what runs those, and how each file spells a name and its body. */
const DEFINITIONS: [file: string, runner: string, RegExp][] = [
  ['Makefile', 'make', RECIPE],
  ['justfile', 'just', RECIPE],
  ['mise.toml', 'mise run', MISE_TASK],
  ['.mise.toml', 'mise run', MISE_TASK],
  ['.cargo/config.toml', 'cargo', /(?<=^\[alias\][^[]*)^([\w-]+)\s*=(.*)/gm],
];

export interface Script {
  body: string;
  /** Absent for those of `package.json`, which any package manager runs. */
  runner?: string;
}

/** The commands that the project defines at its root, by name. */
export function readScripts(project: Project): Map<string, Script> {
  const scripts = new Map<string, Script>();
  for (const { name } of listFolder(join(project.root, 'mise-tasks')))
    scripts.set(name, { body: '', runner: 'mise run' });
  for (const [file, runner, pattern] of DEFINITIONS)
    for (const [, name = '', body = ''] of (readProjectFile(project, file) ?? '').matchAll(pattern))
      scripts.set(name, { body, runner });
  for (const [file, runner] of [['composer.json', 'composer'], ['package.json']] as const)
    for (const [name, body] of Object.entries(parseManifest(readProjectFile(project, file))?.scripts ?? {}))
      scripts.set(name, { body, runner });
  return scripts;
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
