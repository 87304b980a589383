import { join } from 'node:path';
import { ForgeError, listFolder } from '../../base';
import { kindOfTarget, locateTarget, problemOfTarget, readTarget } from '../files/targets';
import type { Worktree } from '../files/worktree';

/** A file that tells agents what to do. */
export interface Guidance {
  path: string;
  text: string;
}

const HOMES = /^(?:\.(?:claude|agents|github|gemini|cursor|codex|forge)|forge|plugins|skills)$/;
/** As deep as `plugins/NAME/skills/NAME/SKILL.md`. */
const MAX_DEPTH = 5;

/** The project's own instruction files, skills and personas. A skill's references and templates are left out. */
export function readGuidance(tree: Worktree): Guidance[] {
  return readEach(tree.root, filesNearRoot(tree).filter(isOwnGuidance));
}

/** The files at the root and in agents' folders, which git may well ignore. */
export function filesNearRoot(tree: Worktree): string[] {
  return filesIn(tree, '', 1);
}

export function isOwnGuidance(path: string): boolean {
  const isCompanion = /(?:^|\/)skills\/[^/]+\/(?!SKILL\.md$)/.test(path);
  const kind = kindOfTarget(path);
  return kind === 'instructions' || (kind === 'skill' && path.endsWith('.md') && !isCompanion);
}

/** A file that has several names is read once, under its own if that is among them. */
export function readEach(root: string, paths: Iterable<string>, report?: Worktree['report']): Guidance[] {
  const byRealPath = new Map<string, Guidance>();
  for (const path of paths) {
    try {
      const text = readTarget(root, path);
      const real = locateTarget(root, path);
      if (text !== null && (!byRealPath.has(real) || real === path)) byRealPath.set(real, { path, text });
    } catch (error) {
      if (!(error instanceof ForgeError)) throw error;
      // A link that leaves the project is a usual way to share a file, and no fault.
      if (error.code === 'target_unreadable') report?.(problemOfTarget(root, path, error));
    }
  }
  return [...byRealPath.values()];
}

function filesIn(tree: Worktree, prefix: string, depth: number): string[] {
  const entries = tree.tolerate(() => listFolder(join(tree.root, prefix))) ?? [];
  return entries.flatMap((entry) => {
    if (!entry.isDirectory()) return [prefix + entry.name];
    const isWanted = depth === 1 ? HOMES.test(entry.name) : !/^(?:worktrees|node_modules|store)$/.test(entry.name);
    return isWanted && depth < MAX_DEPTH ? filesIn(tree, `${prefix}${entry.name}/`, depth + 1) : [];
  });
}
