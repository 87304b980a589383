// Drives the built command line in a real pseudo-terminal, which `script` from util-linux provides.
import { spawn, spawnSync } from 'node:child_process';
import { stripVTControlCharacters } from 'node:util';
import { CLI } from './scratch';

const HAS_SCRIPT = /util-linux/.test(spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout ?? '');
const PATIENCE_MS = 60_000;

const running = new Set();
process.on('exit', () => running.forEach((child) => child.kill()));

export const NEEDS_TERMINAL = { skip: !HAS_SCRIPT && "Only util-linux's script gives a test a pseudo-terminal" };
/** The end of a question with choices. */
export const QUESTION = /\[\w\]\w+: $/;
export const KEYS = { interrupt: '\x03', end: '\x04', clearLine: '\x15' };

/**
 * Starts a command in a scratch project. `shell` is put after it, as in `| cat`.
 *
 *     const session = atTerminal(project, ['review']);
 *     const screen = await session.answer('a');
 *     const { status, text } = await session.ended();
 */
export function atTerminal(project, args, { env = {}, shell = '' } = {}) {
  const words = [process.execPath, CLI, ...args].map((word) => `'${word.replaceAll("'", `'\\''`)}'`);
  const command = `stty cols 200 rows 50; exec ${words.join(' ')} ${shell}`;
  const child = spawn('script', ['--quiet', '--return', '--flush', '--command', command, '/dev/null'], {
    cwd: project.root,
    env: { ...project.env, TERM: 'xterm-256color', SHELL: '/bin/sh', ...env },
  });
  let [raw, read, status] = ['', 0, undefined];
  child.stdout.setEncoding('utf8').on('data', (data) => (raw += data));
  child.stdin.on('error', () => undefined);
  child.on('close', (code) => (status = code));
  // A test that fails in the middle of a session must not keep its file from ending.
  for (const handle of [child, child.stdin, child.stdout, child.stderr]) handle.unref();
  running.add(child);
  const plain = (text) => stripVTControlCharacters(text).replaceAll('\r', '');

  async function until(isDone, what) {
    for (const deadline = Date.now() + PATIENCE_MS; !isDone();) {
      if (status !== undefined || Date.now() > deadline) {
        child.kill();
        throw new Error(`Waited in vain for ${what}. The terminal showed:\n${plain(raw)}`);
      }
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  }

  const session = {
    /** Presses keys at once, whatever is on the screen. */
    type: (keys) => void child.stdin.write(keys),
    /** Waits until what was printed since the last wait matches, and gives that without colours. */
    async waitFor(pattern = QUESTION) {
      await until(() => pattern.test(plain(raw.slice(read))), pattern);
      const fresh = plain(raw.slice(read));
      read = raw.length;
      return fresh;
    },
    /** Waits for a question, and types a line. Gives what was printed up to the question. */
    async answer(line, pattern = QUESTION) {
      const screen = await session.waitFor(pattern);
      session.type(`${line}\r`);
      return screen;
    },
    /** `raw` has the colours and other escape sequences that `text` lacks. */
    async ended() {
      await until(() => status !== undefined, 'the command to end');
      return { status, text: plain(raw), raw };
    },
  };
  return session;
}
