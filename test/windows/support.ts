import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { Transcript, claudeFolder } from '../../scripts/sample/transcript.mjs';
import { scratchFolder, scratchProject } from '../support/scratch';

/** libuv's flag for opening a file without sharing it, which Node passes on but does not name. */
const UV_FS_O_EXLOCK = 0x10000000;

/**
 * A scratch project with spaces and non-ASCII letters in its path and in its home folder's. It has no commits: its
 * `.git` holds only what Forge needs to find the root, so that the tests need no Windows git.
 */
export function windowsProject({ name = 'Bäckerei 店', home = join(scratchFolder(), 'Zoë Müller') } = {}) {
  const project = scratchProject({ name, home, git: false });
  for (const path of ['objects/.keep', 'refs/.keep']) project.write(`.git/${path}`, '');
  project.write('.git/HEAD', 'ref: refs/heads/main\n');
  return project;
}

/** The bundle of `NAME.program.ts` in this folder, for starting as a process. */
export function helperProgram(name) {
  return join(__dirname, `test-windows-${name}.program.ts.cjs`);
}

/** The path as VS Code spells it. */
export function withSmallDrive(path) {
  return path[0].toLowerCase() + path.slice(1);
}

/** Opens a file until the returned function is called. `exclusive` keeps others from reading it too. */
export function holdOpen(file, { exclusive = false } = {}) {
  const descriptor = openSync(file, exclusive ? UV_FS_O_EXLOCK : 'r');
  return () => closeSync(descriptor);
}

/** Has another process hold a file open for a while, as a virus scanner does. Resolves once it is held. */
export async function holdBriefly(file, { exclusive = false, ms = 700 } = {}) {
  const flags = JSON.stringify(exclusive ? UV_FS_O_EXLOCK : 'r');
  const program = `require('fs').openSync(process.argv[1], ${flags}); console.log('held'); setTimeout(() => {}, ${ms})`;
  await once(spawn(process.execPath, ['-e', program, file], { env: {} }).stdout, 'data');
}

/** A conversation of Claude Code in which `pytest` fails until it is run through `uv`. End it with {@link saveInHome}. */
export function stumbling(cwd, day) {
  return new Transcript({ name: `day ${day}`, cwd, startedAt: Date.UTC(2026, 2, day) })
    .prompt(`Fix the price of order ${day}`)
    .edit('bakery/größe.py')
    .shell(
      'pytest tests -q',
      "ImportError while loading conftest.\r\nE   ModuleNotFoundError: No module named 'sqlalchemy'\r\n",
      4,
    )
    .shell('uv run pytest tests -q', '24 passed in 1.82s\r\n');
}

/** Saves a conversation where Claude Code would, and gives its file. */
export function saveInHome({ home }, transcript) {
  return transcript.save(claudeFolder(home, transcript.cwd));
}
