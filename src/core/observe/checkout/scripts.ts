import { join } from 'node:path';
import * as z from 'zod';
import { ForgeError, isTable, listFolder, parseJson, readLossily, tryParseToml } from '../../base';
import type { Project } from '../../store';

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
const Tasks = z.record(z.string(), z.unknown()).catch({});

const recipesIn = (text: string): string[][] => [...text.matchAll(RECIPE)].map((match) => match.slice(1));
const tableIn =
  (key: string) =>
  (text: string): string[][] =>
    Object.entries(Tasks.parse(tryParseToml(text)?.[key])).map(([name, task]) => [name, wordsIn(task)]);

/** Files that define commands, what runs those, and how to read each one's name and body. */
const DEFINITIONS: [file: string, runner: string, read: (text: string) => string[][]][] = [
  ['Makefile', 'make', recipesIn],
  ['justfile', 'just', recipesIn],
  ['mise.toml', 'mise run', tableIn('tasks')],
  ['.mise.toml', 'mise run', tableIn('tasks')],
  ['.cargo/config.toml', 'cargo', tableIn('alias')],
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
  for (const [file, runner, read] of DEFINITIONS)
    for (const [name = '', body = ''] of read(readProjectFile(project, file) ?? ''))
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
  return project.store.tolerate('.', () => readLossily(join(project.root, path)));
}

/** A task is a command, a list of words or commands, or a table of those. */
function wordsIn(task: unknown): string {
  if (Array.isArray(task)) return task.map(wordsIn).join(' ');
  return isTable(task) ? Object.values(task).map(wordsIn).join('\n') : String(task);
}
