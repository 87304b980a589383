// Has a person change text in their own editor, by way of a temporary file.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, posix } from 'node:path';
import { ForgeError, describeCause, readText } from '../../core/app';

const IS_WINDOWS = process.platform === 'win32';

/** Temporary copies of some texts. They stay on the disk until they are discarded. */
export class Copies {
  readonly folder = mkdtempSync(join(tmpdir(), 'forge-edit-'));
  private readonly files: { file: string; original: string }[];

  constructor(texts: readonly { path: string; text: string }[]) {
    this.files = texts.map(({ path, text }, index) => {
      // The name tells the editor the language. A proposal chose it, so it keeps nothing that a shell would read.
      const file = join(this.folder, String(index + 1), posix.basename(path).replace(/[^\w.-]/g, '_'));
      mkdirSync(dirname(file));
      writeFileSync(file, text);
      return { file, original: text };
    });
  }

  /** Opens each in turn, and throws when the editor fails. */
  edit(): void {
    for (const { file } of this.files) runEditor(file);
  }

  /** A copy that was deleted counts as unchanged. */
  read(): string[] {
    return this.files.map(({ file, original }) => readText(file) ?? original);
  }

  isChanged(): boolean {
    try {
      return this.read().some((text, index) => text !== this.files[index]?.original);
    } catch {
      // It could be read when it was written.
      return true;
    }
  }

  discard(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** As for git, the variable is a command line, such as `code --wait`. */
function runEditor(file: string): void {
  // The launcher sets this one, which would make an editor that is built on Electron start as Node.
  const { ELECTRON_RUN_AS_NODE, ...env } = process.env;
  const editor = env.VISUAL || env.EDITOR || (IS_WINDOWS ? '%SystemRoot%\\System32\\notepad.exe' : 'vi');
  const ignore = (): void => undefined;
  process.on('SIGINT', ignore);
  const { status, signal, error } = IS_WINDOWS
    ? spawnSync(`${editor} "${file}"`, { stdio: 'inherit', env, shell: true })
    : spawnSync('/bin/sh', ['-c', `${editor} "$1"`, 'sh', file], { stdio: 'inherit', env });
  process.off('SIGINT', ignore);
  if (status === 0) return;
  const cause = error ? `could not be started, because ${describeCause(error)}` : `ended with ${status ?? signal}`;
  throw new ForgeError('failed', `The editor (${editor}) ${cause}, so nothing was taken. VISUAL or EDITOR names it.`);
}
