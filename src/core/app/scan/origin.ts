import { existsSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { ForgeError, isSamePath, listFolder, renamePath } from '../../base';
import { runGit } from '../../observe';
import { Store, defaultStorePath, storePointerName, type Project } from '../../store';

const FILE = 'origin.json';

/** Where a store's repository was, and its first commit, by which it is recognised after a move. */
const Origin = z.object({ root: z.string(), commonDir: z.string(), rootCommit: z.string().regex(/^[0-9a-f]+$/) });

export interface EarlierStore {
  store: string;
  /** Where the repository used to be. */
  root: string;
}

/** Records which store the project uses, for hooks, and which repository the store is for. */
export function recordOrigin(project: Project, rootCommit: string | undefined): void {
  const { store, home, root, repository } = project;
  // A store of one's own choosing must work even where the home folder cannot be written.
  home.tolerate(storePointerName(project), () => home.writeIfChanged(storePointerName(project), `${store.root}\n`));
  if (repository && rootCommit)
    store.writeIfChanged(FILE, `${JSON.stringify({ root, commonDir: repository.commonDir, rootCommit })}\n`);
}

/** A store whose repository is gone from its place and had the same first commit as this one. */
export async function findEarlierStore(project: Project): Promise<EarlierStore | undefined> {
  if (!project.repository || !isSamePath(project.store.root, defaultStorePath(project, project.env))) return undefined;
  const projects = project.home.path('projects');
  for (const { name } of listFolder(projects)) {
    const store = new Store(join(projects, name));
    const origin = store.tryReadJson(FILE, Origin);
    if (!origin || isSamePath(store.root, project.store.root) || existsSync(origin.commonDir)) continue;
    const found = await runGit(project, ['rev-parse', '--quiet', '--verify', `${origin.rootCommit}^{commit}`], {
      answers: [1],
    });
    if (found.trim() !== '') return { store: store.root, root: origin.root };
  }
  return undefined;
}

/** Makes the earlier store this project's. Whatever was stored since the move is set aside, not deleted. */
export async function adoptEarlierStore(project: Project): Promise<EarlierStore> {
  const earlier = await findEarlierStore(project);
  if (!earlier) throw new ForgeError('not_found', 'Forge knows no store from an earlier place of this repository.');
  const { root } = project.store;
  const aside = existsSync(root) ? `${root}.replaced-${project.now().getTime()}` : undefined;
  if (aside) renamePath(root, aside, 'full');
  try {
    renamePath(earlier.store, root, 'full');
  } catch (error) {
    if (aside) renamePath(aside, root, 'full');
    throw error;
  }
  return earlier;
}
