// Where guidance goes that concerns one folder.
import { posix } from 'node:path';
import { renderFrontMatter, slug } from '../../base';
import { headerOf } from '../skills/library';
import type { InstructionFiles } from './files';
import type { Guidance } from './guidance';
import { CLAUDE_FILES } from './loaded';

export interface Home {
  path: string;
  /** What the file starts with, when it has to be made. */
  opening?: string;
}

/** The scoped rule or nested file that the readers of `source` load when they work in the folders. The first gives its name. */
export function homeFor(
  folders: readonly string[],
  source: string,
  files: InstructionFiles,
  guidance: readonly Guidance[],
): Home {
  const [[folder = '', ...others], globs] = [folders, folders.map((each) => `${each}/**`)];
  const name = slug(posix.basename(folder)) || 'folder';
  const readers = files.readersOf(source);
  const scoped = (place: string): Guidance | undefined =>
    guidance.find(({ path, text }) => others.length === 0 && path.startsWith(place) && isScopedTo(folder, text));
  const fresh = (path: string, header: Record<string, unknown>): Home | undefined =>
    files.has(path) ? undefined : { path, opening: renderFrontMatter(header, '', ['paths']).trimEnd() };
  const nested = (base: string): Home => ({ path: posix.join(folder, base) });

  if (source.startsWith('.github/')) {
    const made = fresh(`.github/instructions/${name}.instructions.md`, { applyTo: globs.join() });
    return scoped('.github/instructions/') ?? made ?? nested('AGENTS.md');
  }
  const isClaudes = readers.includes('claude-code') && readers.every((agent) => /^(?:claude|copilot)/.test(agent));
  if (!isClaudes || (source === 'AGENTS.md' && !CLAUDE_FILES.some((path) => files.has(path))))
    return nested(source === 'GEMINI.md' ? source : 'AGENTS.md');
  if (others.length === 0 && files.has(nested('CLAUDE.md').path)) return nested('CLAUDE.md');
  // A new nested CLAUDE.md would stand beside the folder's AGENTS.md, or be the only one of its kind.
  const usesRules =
    others.length > 0 ||
    files.has('.claude/rules') ||
    !source.endsWith('CLAUDE.md') ||
    files.has(nested('AGENTS.md').path);
  const made = usesRules ? fresh(`.claude/rules/${name}.md`, { paths: globs }) : undefined;
  return scoped('.claude/rules/') ?? made ?? nested('CLAUDE.md');
}

/** Its patterns cover the folder, and nothing outside it. */
function isScopedTo(folder: string, text: string): boolean {
  const { paths, applyTo } = headerOf(text);
  const globs = [paths ?? applyTo ?? []].flat().flatMap((each) => String(each).split(/,(?![^{]*\})\s*/));
  return globs.some((glob) => glob.startsWith(`${folder}/**`)) && globs.every((glob) => glob.startsWith(`${folder}/`));
}
