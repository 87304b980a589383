import { join } from 'node:path';
import { listFolder, readLossily } from '../../base';
import type { Project } from '../../store';
import { RUNNERS, type RunnerName } from './runners';

/** The files at a project's root, and what runs their commands. Of two commands with one name, the later counts. */
const AT_ROOT: [file: string, name: RunnerName, runner?: string][] = [
  ['Makefile', 'make', 'make'],
  ['justfile', 'just', 'just'],
  ['mise.toml', 'mise', 'mise run'],
  ['.mise.toml', 'mise', 'mise run'],
  ['.cargo/config.toml', 'cargo', 'cargo'],
  ['composer.json', 'composer', 'composer'],
  ['package.json', 'script'],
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
  for (const [file, kind, runner] of AT_ROOT) {
    const { tasks = {} } = RUNNERS[kind].read(readProjectFile(project, file) ?? '', file) ?? {};
    for (const [name, body] of Object.entries(tasks)) scripts.set(name, { body, runner });
  }
  return scripts;
}

export function readProjectFile(project: Project, path: string): string | undefined {
  return project.store.tolerate('.', () => readLossily(join(project.root, path)));
}
