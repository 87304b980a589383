import { execFileSync, spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { openProject } from '../../src/core/store/project';

export const ROOT = join(__dirname, '../..');
export const CLI = join(ROOT, 'dist/cli.js');

/** Git for Windows would otherwise convert line endings, and refuse long paths. */
const GIT_CONFIG = `[user]
name = Dev
email = dev@example.com
[init]
defaultBranch = main
[core]
autocrlf = false
longpaths = true
`;

const made = [];
process.on('exit', () => made.forEach((folder) => removeFolder(folder)));

/** A shell or a detached scan that is just ending may still write there, and that is no failure of a test. */
function removeFolder(folder) {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch (error) {
    console.error(`Left ${folder} behind: ${error.code}`);
  }
}

/** A temporary folder that is removed when the test file ends. */
export function scratchFolder() {
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), 'forge-test-')));
  made.push(folder);
  return folder;
}

/** Programs on Windows need these to find the system's own. */
const SYSTEM = Object.entries(process.env).filter(([name]) => /^(?:SystemRoot|ComSpec|PATHEXT)$/i.test(name));

/** An environment that inherits nothing but where programs are, so no test can meet the real user's agents or settings. */
export function scratchEnv(home) {
  writeFile(join(home, '.gitconfig'), GIT_CONFIG);
  const env = { PATH: process.env.PATH, HOME: home, USERPROFILE: home };
  if (process.platform !== 'win32') return env;
  const folders = { APPDATA: join(home, 'AppData', 'Roaming'), LOCALAPPDATA: join(home, 'AppData', 'Local') };
  return { ...env, ...Object.fromEntries(SYSTEM), ...folders, TEMP: tmpdir(), TMP: tmpdir() };
}

export function writeFile(path, content) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** A real repository with a home folder of its own, and the means to change it and run Forge on it. */
export function scratchProject({ name = 'project', git: withGit = true, home = join(scratchFolder(), 'home') } = {}) {
  const root = join(scratchFolder(), name);
  mkdirSync(root, { recursive: true });
  const env = scratchEnv(home);
  const git = (args, extraEnv = {}) =>
    execFileSync('git', args, { cwd: root, env: { ...env, ...extraEnv }, encoding: 'utf8', stdio: 'pipe' }).trim();
  const write = (path, content) => writeFile(join(root, path), content);
  const cli = (args, options = {}) =>
    spawnSync(process.execPath, [CLI, ...args], { cwd: root, env, encoding: 'utf8', maxBuffer: 1 << 28, ...options });
  if (withGit) git(['init', '--quiet']);

  return {
    root,
    home,
    env,
    git,
    write,
    read: (path) => readFileSync(join(root, path), 'utf8'),
    /** Opens the project afresh, as each command does. */
    open: (options = {}) => openProject({ folder: root, env, ...options }),
    /** Writes the files (null deletes one), commits everything and gives the hash. */
    commit(message, files = {}, { date = undefined, author = undefined } = {}) {
      for (const [path, content] of Object.entries(files)) {
        if (content === null) rmSync(join(root, path));
        else write(path, content);
      }
      git(['add', '--all']);
      const dates = date ? { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date } : {};
      git(['commit', '--quiet', '--allow-empty', '--message', message, ...(author ? ['--author', author] : [])], dates);
      return git(['rev-parse', 'HEAD']);
    },
    /** Runs the built command line. */
    cli,
    /** Runs the built command line with `--json`, expecting success. */
    json(...args) {
      const { status, stdout, stderr } = cli([...args, '--json']);
      if (status !== 0) throw new Error(`forge-reflect ${args.join(' ')} exited with ${status}: ${stderr}`);
      return JSON.parse(stdout);
    },
  };
}
