import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Project } from '../../project/project';
import { headerOf, isSkillFile, nameFromPath } from '../../skills/library';
import { listFolder, readText } from '../../store/files';
import { lineAt } from '../../store/json';
import { unique } from '../../text/collections';
import { importsOf } from '../instruction-files';
import type { FileChange } from '../proposal';
import { MAX_TARGET_BYTES, kindOfTarget } from '../targets';

/** What marks a folder as a cache or a Python environment. */
const NOT_OURS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

/** Why a skill must stay, given its path and text. Undefined when no instruction file names it. */
export type Naming = (path: string, text: string) => string | undefined;

/** Looks for skills' names in the instruction files at any depth and all that they import, which it reads once. */
export function findNaming(project: Project): Naming {
  let instructions: Map<string, string> | undefined;
  return (path, text) => {
    const { name } = headerOf(text);
    const names = unique([nameFromPath(path), ...(typeof name === 'string' && name.trim() ? [name.trim()] : [])]);
    // A name that is also an everyday word may keep an idle skill, which costs less than a broken instruction.
    const spellings = names.map((each) => each.replace(/[^\w-]/g, '\\$&')).join('|');
    const pattern = new RegExp(String.raw`(?<![a-z\d]|[a-z\d][-_])(?:${spellings})(?![-_]?[a-z\d])`, 'i');
    for (const [file, content] of (instructions ??= readInstructions(project))) {
      const at = file === path ? -1 : content.search(pattern);
      if (at >= 0) return `Line ${lineAt(content, at)} of \`${file}\` names the skill ${names.at(-1)}.`;
    }
    return undefined;
  };
}

/** Why the changes may not be made, when they delete a skill that agents are told to use. */
export function deletesNamedSkill(project: Project, changes: readonly FileChange[]): string | undefined {
  const namingOf = findNaming(project);
  const [reason] = changes.flatMap(({ path, before, after }) =>
    after === null && before !== null && isOfSkill(path) ? (namingOf(path, before) ?? []) : [],
  );
  return reason && `${reason} Take that out first, or keep the skill.`;
}

export function isOfSkill(path: string): boolean {
  return isSkillFile(path) || /^\.?forge\/skills\/[^/]+\.md$/.test(path);
}

function readInstructions(project: Project): Map<string, string> {
  const texts = new Map<string, string>();
  const paths = new Set(instructionFilesIn(project, '', new Set()));
  // A set's loop also visits what is added during it, which follows imports of imports.
  for (const path of paths) {
    const file = join(project.root, path);
    const text = project.store.tolerate('.', () => (isFile(file) ? readText(file, MAX_TARGET_BYTES) : undefined));
    if (text === undefined) continue;
    texts.set(path, text);
    for (const imported of importsOf(path, text.replaceAll('\r\n', '\n'))) paths.add(imported);
  }
  return texts;
}

/** Git is not asked, since a person's local instructions are usually ignored by it. */
function instructionFilesIn(project: Project, folder: string, seen: Set<string>): string[] {
  const place = join(project.root, folder);
  const entries = project.store.tolerate('.', () => listFolder(place)) ?? [];
  if (entries.some(({ name }) => NOT_OURS.includes(name))) return [];
  return entries.flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    const file = join(project.root, path);
    // Teams share agents' folders through links. Any other link would lead the search out of the project.
    const isShared = entry.isSymbolicLink() && /(?:^|\/)\.(?:claude|cursor|github)(?:\/|$)/.test(path);
    if (entry.isDirectory() || (isShared && existsSync(file) && !isFile(file))) {
      const real = isShared ? realpathSync(file) : file;
      if (/^(?:\.git|node_modules|\.?worktrees)$/.test(entry.name) || (isShared && seen.has(real))) return [];
      return instructionFilesIn(project, path, seen.add(real));
    }
    return /\.mdc?$|\.cursorrules$/.test(path) && isInstructions(path) ? path : [];
  });
}

/** A package of a monorepo may have the agents' folders that a project has. */
function isInstructions(path: string): boolean {
  const nested = /\/(\.(?:claude\/|cursor\/|github\/|cursorrules$).*)/.exec(path)?.[1];
  return [path, nested].some((each) => each !== undefined && kindOfTarget(each) === 'instructions');
}

function isFile(file: string): boolean {
  return existsSync(file) && statSync(file).isFile();
}
