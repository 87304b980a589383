import { join } from 'node:path';
import { ForgeError, listFolder } from '../../base';
import { runGit } from '../../observe';
import type { Project } from '../../store';
import { kindOfTarget, locateTarget, readTarget } from '../targets';

/** A file that tells agents what to do. */
export interface Guidance {
  path: string;
  text: string;
}

const HOMES = /^(?:\.(?:claude|agents|github|gemini|cursor|codex|forge)|forge|plugins|skills)$/;
/** As deep as `plugins/NAME/skills/NAME/SKILL.md`. */
const MAX_DEPTH = 5;

/** The project's own instruction files, skills and personas. A skill's references and templates are left out. */
export function readGuidance(project: Project): Guidance[] {
  const byRealPath = new Map<string, Guidance>();
  for (const path of filesIn(project, '', 1)) {
    const isCompanion = /(?:^|\/)skills\/[^/]+\/(?!SKILL\.md$)/.test(path);
    const kind = kindOfTarget(path);
    if (kind !== 'instructions' && !(kind === 'skill' && path.endsWith('.md') && !isCompanion)) continue;
    try {
      const text = readTarget(project, path);
      const real = locateTarget(project, path);
      if (text !== null && (!byRealPath.has(real) || real === path)) byRealPath.set(real, { path, text });
    } catch (error) {
      // What lies outside the project or cannot be read cannot be repaired either.
      if (!(error instanceof ForgeError)) throw error;
    }
  }
  return [...byRealPath.values()];
}

/** The output of a git command, or nothing where there is no git or no commit to ask about. */
export async function askGit(project: Project, args: string[], input?: string): Promise<string> {
  if (!project.repository) return '';
  try {
    return await runGit(project, args, { input });
  } catch (error) {
    if (error instanceof ForgeError) return '';
    throw error;
  }
}

export async function trackedFiles(project: Project): Promise<string[]> {
  return (await askGit(project, ['ls-files', '-z'])).split('\0').filter(Boolean);
}

function filesIn(project: Project, prefix: string, depth: number): string[] {
  const entries = project.store.tolerate('.', () => listFolder(join(project.root, prefix))) ?? [];
  return entries.flatMap((entry) => {
    if (!entry.isDirectory()) return [prefix + entry.name];
    const isWanted = depth === 1 ? HOMES.test(entry.name) : !/^(?:worktrees|node_modules|store)$/.test(entry.name);
    return isWanted && depth < MAX_DEPTH ? filesIn(project, `${prefix}${entry.name}/`, depth + 1) : [];
  });
}
