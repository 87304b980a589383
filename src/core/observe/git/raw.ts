// Git's objects as bytes. `runGit` decodes its output and cannot be waited for in the middle of a reading.
import { spawnSync } from 'node:child_process';
import { ForgeError, describeCause, errorCode, programToStart, type Environment } from '../../base';
import type { Project } from '../../store';
import { gitEnvironment } from './settings';

/** How to start git in a repository. Plain data, so that it can be sent to a worker. */
export interface GitPlace {
  program: string;
  folder: string;
  env: Environment;
}

const IDS_PER_BATCH = 2000;
const MAX_OUTPUT_BYTES = 256 * 2 ** 20;

/** For a project in which `runGit` has just worked, so that git is there and may be run. */
export function gitPlaceOf({ gitPath, root, env }: Project): GitPlace {
  return { program: programToStart(gitPath, env) ?? gitPath, folder: root, env: gitEnvironment(env) };
}

/** A blob's first `length` bytes or more. Git is stopped once it has given them. */
export function readBlobStart(git: GitPlace, id: string, length: number): Buffer {
  const { bytes, failure } = run(git, ['cat-file', 'blob', id], [], length);
  if (bytes.length >= length) return bytes;
  throw new ForgeError('git_failed', `git cannot read it (${failure ?? 'it is cut short'})`);
}

/** The content of each object that git can read. */
export function readObjects(git: GitPlace, ids: readonly string[]): Map<string, Buffer> {
  const objects = new Map<string, Buffer>();
  for (const output of outputsFor(git, ['cat-file', '--buffer', '--batch'], ids)) {
    for (let at = 0, end; (end = output.indexOf(0x0a, at)) >= 0;) {
      const [id = '', , size] = output.toString('latin1', at, end).split(' ');
      at = end + 1;
      if (size === undefined) continue;
      objects.set(id, output.subarray(at, at + Number(size)));
      at += Number(size) + 1;
    }
  }
  return objects;
}

/** The size of each blob that git can read. */
export function readBlobSizes(git: GitPlace, ids: readonly string[]): Map<string, number> {
  const lines = outputsFor(git, ['cat-file', '--buffer', '--batch-check'], ids).join('');
  return new Map([...lines.matchAll(/^(\w+) blob (\d+)$/gm)].map(([, id = '', size]) => [id, Number(size)]));
}

/** Which of these commits, their trees and their blobs a partial clone holds. Any other way to ask would try to fetch. */
export function heldObjects(git: GitPlace, commits: readonly string[]): Set<string> {
  const options = ['--objects', '--no-object-names', '--no-walk', '--missing=allow-any', '--ignore-missing', '--stdin'];
  return new Set(outputsFor(git, ['rev-list', ...options], commits).flatMap((output) => String(output).split('\n')));
}

/** One damaged object ends git, so a batch that fails is halved until only that object is left out. */
function outputsFor(git: GitPlace, args: string[], ids: readonly string[]): Buffer[] {
  if (ids.length === 0) return [];
  if (ids.length <= IDS_PER_BATCH) {
    const { bytes, failure } = run(git, args, ids, MAX_OUTPUT_BYTES);
    if (failure === undefined) return [bytes];
    if (ids.length === 1) return [];
  }
  const half = Math.ceil(ids.length / 2);
  return [...outputsFor(git, args, ids.slice(0, half)), ...outputsFor(git, args, ids.slice(half))];
}

function run(
  { program, folder, env }: GitPlace,
  args: string[],
  lines: readonly string[],
  maxBuffer: number,
): { bytes: Buffer; failure?: string } {
  const { stdout, stderr, status, error } = spawnSync(program, ['--no-optional-locks', ...args], {
    cwd: folder,
    env,
    input: lines.map((line) => `${line}\n`).join(''),
    // The limit also counts what git says of a failure.
    maxBuffer: maxBuffer + 4096,
    windowsHide: true,
  });
  if (error && !['ENOBUFS', 'EPIPE', 'EOF'].includes(errorCode(error) ?? ''))
    throw new ForgeError('git_failed', `git could not be started, because ${describeCause(error)}`, { cause: error });
  if (status === 0 && !error) return { bytes: stdout };
  return { bytes: stdout, failure: String(stderr).split(/\r?\n/)[0] || `exit code ${status}` };
}
