// The project as it is today, which lessons from its past are held against.
import { posix } from 'node:path';
import { PACKAGE_MANAGERS, TOOL_RUNNERS } from '../base';
import type { Script } from '../observe';

/** No agent refuses to read a file that is smaller. */
export const LARGE_FILE = 30_000;

export interface Checkout {
  /** Undefined when the path may be generated or lie elsewhere. It is coarse, so that most edits change no answer. */
  sizeOf(path: string): 'missing' | 'empty' | 'small' | 'large' | undefined;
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

const RUNS_SCRIPT = new RegExp(
  String.raw`^(?:(?:${PACKAGE_MANAGERS}|mise) run|make|just|composer(?= (?!dump-|run-|create-|self-|clear-)\w+[:-])) (\w[\w:-]*)`,
);
const RUNS_TOOL = new RegExp(String.raw`^(?:${TOOL_RUNNERS}) (\w[\w-]*)`);

/** The name of the project's script that a command runs. */
export function scriptIn(command: string): string | undefined {
  return RUNS_SCRIPT.exec(command)?.[1];
}

/** The file, tool or script that a command at the root needs, when the checkout does not have it. */
export function lackedBy(command: string, { sizeOf, names, scripts }: Checkout): string | undefined {
  const path = /^(?:\.\/|(?:bin|scripts)\/)\S+/.exec(command)?.[0];
  if (path && sizeOf(posix.normalize(path)) === 'missing') return path;
  const tool = RUNS_TOOL.exec(command)?.[1];
  if (tool && names(tool === 'tsc' ? 'typescript' : tool) === false) return tool;
  const script = scriptIn(command);
  return script && scripts.size > 0 && !scripts.has(script) ? script : undefined;
}
