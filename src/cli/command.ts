import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { ForgeError, decodeText, readText, type Context, type Project } from '../core/app';

/** One subcommand. `--repo`, `--store` and `--json` are added to each. */
export interface CliCommand<Options = Record<string, never>> {
  /** The name with its arguments, as in `brief [task...]`. */
  usage: string;
  description: string;
  /** Left out of the help, and no part of what scripts may rely on. */
  internal?: boolean;
  addOptions?(command: Command): void;
  run(call: CliCall<Options>): CliResult | Promise<CliResult>;
}

export interface CliCall<Options> extends Context {
  /** Opened on first use. */
  readonly project: Project;
  args: string[];
  options: Options & { repo?: string; store?: string; json?: boolean };
}

export interface CliResult {
  /** Printed with `--json`. */
  json?: unknown;
  /** Printed with `--json` instead of `json`, one to a line. */
  jsonLines?: unknown[];
  /** Printed otherwise. */
  text: string;
  /** Exit with 1 after printing. */
  failed?: boolean;
}

/** Lets an option be given several times. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** The file that an argument names, or with `-` standard input. */
export function readInput(given: string, mostBytes: number): { text: string; file: string } {
  const file = given === '-' ? 'standard input' : resolve(given);
  const text = given === '-' ? decodeText(readFileSync(0), file) : readText(file, mostBytes);
  if (text === undefined) throw new ForgeError('not_found', `${file}: it does not exist`);
  return { text, file };
}
