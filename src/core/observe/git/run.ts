import { simpleGit } from 'simple-git';
import type { Project } from '../../project/project';
import { ForgeError, describeCause } from '../../store/errors';

export interface GitOptions {
  signal?: AbortSignal;
  /** Text for git's standard input. */
  input?: string;
  /** Exit codes that are answers rather than failures, such as 1 from `check-ignore`. */
  answers?: number[];
  /** Settings for this call, as `name=value`. */
  config?: string[];
}

/** What git needs from the user's environment. The rest could redirect it to another repository or a pager. */
const INHERITED = /^(PATH|PATHEXT|HOME|USERPROFILE|HOMEDRIVE|HOMEPATH|XDG_CONFIG_HOME|SYSTEMROOT|TMPDIR|TEMP|TMP)$/i;

/** A repository's own configuration must not make a read run programs, rewrite the index or change the output. */
const CONFIG = [
  'core.fsmonitor=false',
  'diff.autoRefreshIndex=false',
  'log.showSignature=false',
  'color.ui=false',
  'core.quotePath=false',
];

/** In a partial clone a read would fetch what is missing. Older git ignores the first; the second stops it too. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/**
 * Runs git in the project's root and gives its output. It never takes an optional lock.
 * Arguments are trusted: put a path after `--`, and a revision after `--end-of-options`.
 */
export async function runGit(project: Project, args: string[], options: GitOptions = {}): Promise<string> {
  if (!project.trusted)
    throw new ForgeError('restricted', 'Forge runs no git in Restricted Mode. Trust this folder first.');
  const inherited = Object.entries(project.env).filter(([name]) => INHERITED.test(name));
  const env = { ...Object.fromEntries(inherited), ...OFFLINE };
  const config = [...CONFIG, ...(options.config ?? [])];
  const git = simpleGit({
    baseDir: project.root,
    binary: project.gitPath,
    config,
    allowConfig: config.map((entry) => entry.slice(0, entry.indexOf('='))),
    allowEnvironment: Object.keys(env),
    strict: true,
    unsafe: { allowUnsafeCustomBinary: project.gitPath !== 'git' },
    abort: options.signal,
    input: () => options.input,
    // By default a call ends 50 ms after git exits, even when some of its output is still unread.
    completion: { onClose: true, onExit: false },
    errors: (error, { exitCode, stdErr }) => {
      if (options.answers?.includes(exitCode)) return undefined;
      return exitCode === 0 ? error : (error ?? Buffer.concat([...stdErr, Buffer.from(`exit code ${exitCode}`)]));
    },
  }).env({ ...env, LC_ALL: 'C' });
  try {
    return await git.raw(['--no-optional-locks', ...args]);
  } catch (error) {
    options.signal?.throwIfAborted();
    const cause = describeCause(error).trim();
    if (/spawn .*ENOENT/.test(cause)) {
      throw new ForgeError('no-git', 'Git was not found. Install it or put it on the PATH.', { cause: error });
    }
    throw new ForgeError('git-failed', `git ${args[0]} failed: ${cause.split('\n')[0]}`, { cause: error });
  }
}
