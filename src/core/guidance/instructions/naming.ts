import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { escapePattern, lineAt, listFolder, readText, unique } from '../../base';
import { MAX_TARGET_BYTES, kindOfTarget } from '../files/targets';
import type { Worktree } from '../files/worktree';
import { headerOf, isOfSkill, nameFromPath } from '../skills/library';
import { importsOf } from './files';

/** What marks a folder as a cache or a Python environment. */
const NOT_OURS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

const AGENT_FOLDER = String.raw`(?:^|/)\.(?:agents?|amazonq|augment|claude|codex|continue|cursor|forge|gemini|github|junie|kilocode|kiro|opencode|roo|windsurf)`;
const SHARED = new RegExp(`${AGENT_FOLDER}(?:/|$)|(?:^|/)\\.clinerules(?:/|$)`);
/** What agents are told besides the files that Forge edits. A package of a monorepo may have these too. */
const TOLD = [
  new RegExp(
    String.raw`${AGENT_FOLDER}/(?:(?:agents?|chatmodes|commands?|instructions|output-styles|personas|prompts|rules[\w-]*|steering|workflows)/.+\.(?:mdc?|toml|txt)|(?:copilot-instructions|guidelines)\.md)$`,
  ),
  /(?:^|\/)\.(?:cline|cursor|roo|windsurf)rules(?:$|\/.+\.(?:md|txt)$)/,
  /^(?:plugins\/[^/]+|forge)\/(?:agents|commands|personas)\/.+\.md$/,
];

/** Why a skill must stay, given its path and text. Undefined when no instruction file names it. */
export type Naming = (path: string, text: string) => string | undefined;

/** Looks for skills' names in what agents are told, at any depth, and all that it imports, which it reads once. */
export function findNaming(tree: Worktree): Naming {
  let instructions: Map<string, string> | undefined;
  return (path, text) => {
    const { name } = headerOf(text);
    const names = unique([nameFromPath(path), ...(typeof name === 'string' && name.trim() ? [name.trim()] : [])]);
    // A name that is also an everyday word may keep an idle skill, which costs less than a broken instruction.
    const spellings = names.map(escapePattern).join('|');
    const pattern = new RegExp(String.raw`(?<![a-z\d]|[a-z\d][-_])(?:${spellings})(?![-_]?[a-z\d])`, 'i');
    for (const [file, content] of (instructions ??= readInstructions(tree))) {
      const isItself = file === path || (isOfSkill(file) && nameFromPath(file) === nameFromPath(path));
      const at = isItself ? -1 : content.search(pattern);
      if (at >= 0) return `Line ${lineAt(content, at)} of \`${file}\` names the skill ${names.at(-1)}.`;
    }
    return undefined;
  };
}

function readInstructions(tree: Worktree): Map<string, string> {
  const texts = new Map<string, string>();
  const paths = new Set(instructionFilesIn(tree, '', new Set()));
  // A set's loop also visits what is added during it, which follows imports of imports.
  for (const path of paths) {
    const file = join(tree.root, path);
    const text = tree.tolerate(() => (isFile(file) ? readText(file, MAX_TARGET_BYTES) : undefined));
    if (text === undefined) continue;
    texts.set(path, text);
    // What a skill imports is part of it, and may well say its name.
    if (isOfSkill(path)) continue;
    for (const imported of importsOf(path, text.replaceAll('\r\n', '\n'))) paths.add(imported);
  }
  return texts;
}

/** Git is not asked, since a person's local instructions are usually ignored by it. */
function instructionFilesIn(tree: Worktree, folder: string, seen: Set<string>): string[] {
  const place = join(tree.root, folder);
  const entries = tree.tolerate(() => listFolder(place)) ?? [];
  if (entries.some(({ name }) => NOT_OURS.includes(name))) return [];
  return entries.flatMap((entry) => {
    const path = posix.join(folder, entry.name);
    const file = join(tree.root, path);
    // Teams share agents' folders through links. Any other link would lead the search out of the project.
    const isShared = entry.isSymbolicLink() && SHARED.test(path);
    if (entry.isDirectory() || (isShared && existsSync(file) && !isFile(file))) {
      const real = isShared ? realpathSync(file) : file;
      if (/^(?:\.git|node_modules|\.?worktrees)$/.test(entry.name) || (isShared && seen.has(real))) return [];
      return instructionFilesIn(tree, path, seen.add(real));
    }
    return /\.(?:mdc?|toml|txt)$|rules$/.test(path) && isInstructions(path) ? path : [];
  });
}

function isInstructions(path: string): boolean {
  const kind = kindOfTarget(path);
  return kind === 'instructions' || (kind === 'skill' && isOfSkill(path)) || TOLD.some((each) => each.test(path));
}

function isFile(file: string): boolean {
  return existsSync(file) && statSync(file).isFile();
}
