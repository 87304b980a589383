import { simpleGit } from 'simple-git';
import { ForgeError, describeCause, programToStart } from '../../base';
import type { Project } from '../../store';
import { fixedConfig, gitEnvironment, settingsIn, withFixedOptions } from './settings';

export interface GitOptions {
  signal?: AbortSignal;
  /** Text for git's standard input. */
  input?: string;
  /** Exit codes that are answers rather than failures, such as 1 from `check-ignore`. */
  answers?: number[];
  /** Settings for this call, as `name=value`. */
  config?: string[];
}

const NO_GIT = 'Git was not found. Install it or put it on the PATH.';
/** How git, since 2.35, refuses a repository that belongs to another user. */
const REFUSAL = /^fatal: (?:detected dubious ownership in repository at|unsafe repository \() ?'(.*)'/m;

/**
 * Runs git in the project's root and gives its output. It never takes an optional lock.
 * Arguments are trusted: put a path after `--`, and a revision after `--end-of-options`.
 */
export async function runGit(project: Project, args: string[], options: GitOptions = {}): Promise<string> {
  if (!project.trusted)
    throw new ForgeError('restricted', 'Forge runs no git in Restricted Mode. Trust this folder first.');
  const binary = programToStart(project.gitPath, project.env);
  if (binary === undefined) throw new ForgeError('not_found', NO_GIT);
  const env = gitEnvironment(project.env);
  const config = [...fixedConfig(args), ...(options.config ?? [])];
  const git = simpleGit({
    baseDir: project.root,
    binary,
    config,
    allowConfig: [...config.map((entry) => entry.slice(0, entry.indexOf('='))), ...settingsIn(env)],
    allowEnvironment: Object.keys(env),
    strict: true,
    unsafe: { allowUnsafeCustomBinary: binary !== 'git', allowUnsafeConfigEnvCount: true },
    abort: options.signal,
    input: () => options.input,
    // By default a call ends 50 ms after git exits, even when some of its output is still unread.
    completion: { onClose: true, onExit: false },
    errors: (error, { exitCode, stdErr }) => {
      if (options.answers?.includes(exitCode) && !REFUSAL.test(Buffer.concat(stdErr).toString())) return undefined;
      return exitCode === 0 ? error : (error ?? Buffer.concat([...stdErr, Buffer.from(`exit code ${exitCode}`)]));
    },
  }).env(env);
  try {
    return await git.raw(['--no-optional-locks', ...withFixedOptions(args)]);
  } catch (error) {
    options.signal?.throwIfAborted();
    const cause = describeCause(error).trim();
    if (/spawn .*ENOENT/.test(cause)) throw new ForgeError('not_found', NO_GIT, { cause: error });
    const refused = REFUSAL.exec(cause)?.[1];
    if (refused) {
      const remedy = `If you trust it, run \`git config --global --add safe.directory '${refused}'\`.`;
      const message = `Git refuses this repository, because another user owns it (dubious ownership). ${remedy}`;
      throw new ForgeError('git_refused', message, { cause: error });
    }
    // What git had printed before it failed comes first.
    const line = /^fatal: .*(?![^]*^fatal: )/m.exec(cause)?.[0] ?? cause.split(/\r?\n/)[0];
    throw new ForgeError('git_failed', `git ${args[0]} failed: ${line}`, { cause: error });
  }
}
