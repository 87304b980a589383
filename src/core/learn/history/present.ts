import { posix } from 'node:path';
import { groupBy, type Work } from '../../base';
import { readTree, type Change, type Commit } from '../../observe';
import type { Project } from '../../store';
import type { History } from './lines';

/** A file as it is now. The blob id is empty when the clone cannot tell. */
export interface PresentFile {
  path: string;
  blob: string;
}

/** Where a file of an earlier commit is at the tip of that commit's branch. Undefined when it has been deleted. */
export type Locate = (path: string, commit: Commit) => PresentFile | undefined;

export interface Present {
  locate: Locate;
  /** The default branch's files, and the other versions of them on the commit's own branch. */
  filesFor: (commit: Commit) => PresentFile[];
}

/** It looks at branches and not at the working tree, so every worktree gets the same answer. */
export async function readPresent(project: Project, history: History, work: Work): Promise<Present> {
  const { layout, commits, changes } = history;
  const [main] = layout.tips;
  if (!main || layout.missing === 'trees') return { locate: (path) => ({ path, blob: '' }), filesFor: () => [] };
  const tree = await readTree(project, main.hash, work);
  const renames = new Map<string, string>();
  const onBranches = layout.tips.map(() => new Map<string, string>());
  for (const { hash, tip } of commits) {
    const files = changes.get(hash) ?? [];
    for (const [from, to] of renamesIn(files)) renames.set(from, to);
    if (tip > 0) for (const { path, after } of files) onBranches[tip]?.set(path, after);
  }

  const locate: Locate = (start, { tip }) => {
    const seen = new Set<string>();
    for (let path: string | undefined = start; path && !seen.has(path); path = renames.get(path)) {
      const blob = onBranches[tip]?.get(path) ?? tree.get(path);
      if (blob) return { path, blob };
      seen.add(path);
    }
    return undefined;
  };
  return {
    locate,
    filesFor: ({ tip }) => [...tree, ...(onBranches[tip] ?? [])].map(([path, blob]) => ({ path, blob })),
  };
}

/** A file was renamed when the same commit adds exactly one with its content, or else with its name. */
function renamesIn(files: readonly Change[]): [from: string, to: string][] {
  const deleted = files.filter(({ after }) => after === '');
  if (deleted.length === 0) return [];
  const added = files.filter(({ before }) => before === '');
  const byContent = groupBy(added, ({ after }) => after);
  const byName = groupBy(added, ({ path }) => posix.parse(path).name);
  return deleted.flatMap(({ path, before }) => {
    const [heir] = [byContent.get(before), byName.get(posix.parse(path).name)].find((each) => each?.length === 1) ?? [];
    return heir ? [[path, heir.path]] : [];
  });
}
