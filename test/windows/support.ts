import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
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

/** The path as VS Code spells it. */
export function withSmallDrive(path) {
  return path[0].toLowerCase() + path.slice(1);
}

/** Opens a file until the returned function is called. `exclusive` keeps others from reading it too. */
export function holdOpen(file, { exclusive = false } = {}) {
  const descriptor = openSync(file, exclusive ? UV_FS_O_EXLOCK : 'r');
  return () => closeSync(descriptor);
}
