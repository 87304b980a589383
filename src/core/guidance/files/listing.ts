import { posix } from 'node:path';
import { groupBy, unique } from '../../base';
import { filesBelow } from './below';
import { askGit, type Worktree } from './worktree';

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
  const walked = tree.tolerate(() => filesBelow(tree.root, '.')) ?? [];
  return new Listing(walked.map(({ path }) => path.slice(2)).filter((path) => !path.startsWith('.git/')));
}
