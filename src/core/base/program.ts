import type { ChildProcess, ChildProcessWithoutNullStreams } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import spawn from 'cross-spawn';
import { ForgeError, describeCause, errorCode } from './errors';

export type Environment = Readonly<Record<string, string | undefined>>;

export interface ProgramCall {
  program: string;
  /** Forge's own flags and the user's settings. Mined text travels only as `input`. */
  args: string[];
  input: string;
  folder: string;
  env: Environment;
  signal: AbortSignal;
}

export interface ProgramResult {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

/** Room for an answer together with the events that an agent prints around it. */
const MAX_OUTPUT_CHARACTERS = 1_000_000;
const WINDOWS = process.platform === 'win32';

/** Runs a program to its end. When the signal aborts, it is ended together with whatever it started. */
export function runProgram({ program, args, input, folder, env, signal }: ProgramCall): Promise<ProgramResult> {
  signal.throwIfAborted();
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd: folder,
      env,
      detached: !WINDOWS,
      windowsHide: true,
    }) as ChildProcessWithoutNullStreams;
    const abandon = (reason: unknown): void => {
      endTree(child, env);
      reject(reason);
    };
    const onAbort = (): void => abandon(signal.reason);
    signal.addEventListener('abort', onAbort);

    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'] as const) {
      child[stream].setEncoding('utf8').on('data', (text: string) => {
        if (output[stream].length <= MAX_OUTPUT_CHARACTERS) output[stream] += text;
        if (output[stream].length > MAX_OUTPUT_CHARACTERS)
          abandon(new ForgeError('failed', `${program} printed far more than an answer`));
      });
    }
    child.on('error', (error) => reject(new ForgeError('not_started', describeFailedStart(program, error))));
    child.on('close', (exitCode) => {
      signal.removeEventListener('abort', onAbort);
      resolve({ exitCode, ...output });
    });
    // A program that exits without reading its input is judged by its exit code, not by the broken pipe.
    child.stdin.on('error', () => undefined).end(input);
  });
}

/**
 * What to start for a program that runs in somebody's project. Windows would take a bare name from the working folder
 * first, so there it becomes the file on the PATH, and undefined when there is none.
 */
export function programToStart(program: string, env: Environment): string | undefined {
  if (!WINDOWS || /[\\/]/.test(program)) return program;
  const path = Object.entries(env).find(([name]) => name.toUpperCase() === 'PATH')?.[1] ?? '';
  return path
    .replaceAll('"', '')
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, program.replace(/(?:\.exe)?$/i, '.exe')))
    .find((file) => existsSync(file));
}

function describeFailedStart(program: string, error: Error): string {
  return errorCode(error) === 'ENOENT'
    ? `${program} was not found. Install it, or give its path in the setting forge.analyst.command`
    : `${program} could not be started, because ${describeCause(error)}`;
}

function endTree(child: ChildProcess, env: Environment): void {
  if (child.pid === undefined || child.stdout?.destroyed) return;
  try {
    if (WINDOWS) endOnWindows(child, env);
    else process.kill(-child.pid, 'SIGKILL');
  } catch (error) {
    if (errorCode(error) !== 'ESRCH') child.kill('SIGKILL');
  }
  child.stdout?.destroy();
  child.stderr?.destroy();
}

/** Only `taskkill` reaches what the program started. Where it fails, the program itself must still end. */
function endOnWindows(child: ChildProcess, env: Environment): void {
  const taskkill = join(env.SystemRoot ?? env.SYSTEMROOT ?? 'C:\\Windows', 'System32', 'taskkill.exe');
  spawn(taskkill, ['/pid', String(child.pid), '/t', '/f'], { stdio: 'ignore', windowsHide: true })
    .on('error', () => child.kill())
    .on('exit', () => child.kill());
}
