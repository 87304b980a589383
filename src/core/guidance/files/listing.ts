import { join, posix } from 'node:path';
import { groupBy, listFolder, unique } from '../../base';
import { askGit, type Worktree } from './worktree';

const MOST_WALKED = 20_000;
const NOT_WALKED = /^(?:\.git|node_modules|\.?venv|\.?worktrees)$/;

/** The files and folders of the checkout that git does not ignore. */
export class Listing {
  private readonly folders = new Set<string>();
  private readonly byName: Map<string, string[]>;

  constructor(readonly files: readonly string[]) {
    for (const file of files) {
      let folder = posix.dirname(file);
      for (; folder !== '.' && !this.folders.has(folder); folder = posix.dirname(folder)) this.folders.add(folder);
    }
    this.byName = groupBy([...files, ...this.folders], (path) => posix.basename(path).toLowerCase());
  }

  isFolder(path: string): boolean {
    return this.folders.has(path);
  }

  /** The paths that end so. Guidance names a path from wherever its reader is taken to be. */
  endingIn(tail: string): string[] {
    return this.named(posix.basename(tail)).filter((path) => `/${path}`.endsWith(`/${tail}`));
  }

  /** The paths with that last name, in any letter case. */
  named(name: string): string[] {
    return this.byName.get(name.toLowerCase()) ?? [];
  }
}

export async function listCheckout(tree: Worktree): Promise<Listing> {
  const list = async (...which: string[]): Promise<string[]> =>
    (await askGit(tree, ['ls-files', '-z', '--exclude-standard', ...which])).split('\0').filter(Boolean);
  const [known, deleted] = await Promise.all([list('--cached', '--others'), list('--deleted')]);
  const gone = new Set(deleted);
  if (known.length > 0)
    return new Listing(unique(known.flatMap((path) => (gone.has(path) ? [] : path.replace(/\/$/, '')))));
  return new Listing(walk(tree));
}

/** Without git, the nearest files. Somebody may have opened their whole home folder. */
function walk(tree: Worktree): string[] {
  const [files, folders] = [[] as string[], ['.']];
  for (const folder of folders) {
    if (files.length + folders.length > MOST_WALKED) break;
    for (const entry of tree.tolerate(() => listFolder(join(tree.root, folder))) ?? []) {
      if (!NOT_WALKED.test(entry.name)) (entry.isDirectory() ? folders : files).push(posix.join(folder, entry.name));
    }
  }
  return files;
}
