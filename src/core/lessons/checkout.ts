// The project as it is today, which lessons from its past are held against.
import { existsSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { isInProject, segmentsOf } from '../calls/paths';
import { loadedInstructions } from '../project/instructions';
import type { Project } from '../project/project';
import { readProjectFile, readScripts, type Script } from '../project/scripts';
import { listFolder } from '../store/files';
import { remember } from '../text/remember';

export interface Checkout {
  /** A file's size. Null when the path is not there, and undefined when it may be generated or lie elsewhere. */
  sizeOf(path: string): number | null | undefined;
  /** The project's own commands at its root, by name. */
  scripts: ReadonlyMap<string, Script>;
  /** The text of the instruction files that agents load. */
  instructions: string;
  /** Whether a manifest, a lock file or a page at the root names a tool. Undefined when there are none. */
  names(word: string): boolean | undefined;
}

export const NO_CHECKOUT: Checkout = {
  sizeOf: () => undefined,
  scripts: new Map(),
  instructions: '',
  names: () => undefined,
};

const DESCRIBES_PROJECT = /\.(?:md|json|toml|ya?ml|lock|mod|gradle|kts|xml|txt)$|file$/i;

export function readCheckout(project: Project): Checkout {
  if (listFolder(project.root).every(({ name }) => name === '.git')) return NO_CHECKOUT;
  const sizeOf = (path: string): number | null | undefined => {
    const [top = '', ...rest] = segmentsOf(path);
    if (!isInProject(path) || /[*<$\0]/.test(path) || (rest.length > 0 && !existsSync(join(project.root, top))))
      return undefined;
    return existsSync(join(project.root, path)) ? statSync(join(project.root, path)).size : null;
  };
  const instructions = ['claude-code', 'codex'].map((agent) => loadedInstructions(project.root, agent)).join('\n\n');
  const texts = remember(() => {
    const files = listFolder(project.root).filter((entry) => entry.isFile() && DESCRIBES_PROJECT.test(entry.name));
    return files.map(({ name }) => readProjectFile(project, name) ?? '');
  });
  const names = (word: string): boolean | undefined =>
    texts('').length > 0 ? texts('').some((text) => text.includes(word)) : undefined;
  return { sizeOf, scripts: readScripts(project), instructions, names };
}

/** The name of the project's script that a command runs. */
export function scriptIn(command: string): string | undefined {
  return /^(?:(?:npm|pnpm|yarn|bun|mise) run|make|just|composer(?= (?!dump-|run-|create-|self-|clear-)\w+[:-])) (\w[\w:-]*)/.exec(
    command,
  )?.[1];
}

/** The file, tool or script that a command at the root needs, when the checkout does not have it. */
export function lackedBy(command: string, { sizeOf, names, scripts }: Checkout): string | undefined {
  const path = /^(?:\.\/|(?:bin|scripts)\/)\S+/.exec(command)?.[0];
  if (path && sizeOf(posix.normalize(path)) === null) return path;
  const tool = /^(?:npx|bunx|pnpm exec) (\w[\w-]*)/.exec(command)?.[1];
  if (tool && names(tool === 'tsc' ? 'typescript' : tool) === false) return tool;
  const script = scriptIn(command);
  return script && scripts.size > 0 && !scripts.has(script) ? script : undefined;
}
