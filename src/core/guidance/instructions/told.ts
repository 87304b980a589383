// Everything that agents are given, wherever in the project it lies.
import { existsSync, realpathSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { ForgeError, errorCode, listFolder, readText } from '../../base';
import { MAX_TARGET_BYTES, kindOfTarget } from '../files/targets';
import type { Worktree } from '../files/worktree';
import { isOfSkill } from '../skills/library';
import { importsOf } from './files';

type Readable = Pick<Worktree, 'root' | 'tolerate'>;

/** What marks a folder as a cache or a Python environment. */
const NOT_OURS = ['CACHEDIR.TAG', 'pyvenv.cfg'];

const AGENT_FOLDER = String.raw`(?:^|/)\.(?:agents?|amazonq|augment|claude|codex|continue|cursor|forge|gemini|github|junie|kilocode|kiro|opencode|roo|windsurf)`;
const SHARED = new RegExp(`${AGENT_FOLDER}(?:/|$)|(?:^|/)\\.clinerules(?:/|$)`);
/** What agents are told besides their instruction files and skills. A package of a monorepo may have these too. */
const TOLD = [
  new RegExp(
    String.raw`${AGENT_FOLDER}/(?:(?:agents?|chatmodes|commands?|instructions|output-styles|personas|prompts|rules[\w-]*|steering|workflows)/.+\.(?:mdc?|toml|txt)|(?:copilot-instructions|guidelines)\.md)$`,
  ),
  /(?:^|\/)\.(?:cline|cursor|roo|windsurf)rules(?:$|\/.+\.(?:md|txt)$)/,
  /^(?:plugins\/[^/]+|forge)\/(?:agents|commands|personas)\/.+\.md$/,
];

/** The texts by path, with all that they import. Links out of the project are followed. */
export function readAllTold(tree: Readable): Map<string, string> {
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

/** Prose, which Forge may edit. A command in TOML is settings, and a workflow is run by a server. */
export function isEditable(path: string): boolean {
  return /\.(?:mdc?|txt)$|(?:^|\/)\.\w+rules$/.test(path) && !/(?:^|\/)\.github\/workflows\//.test(path);
}

/** Whether agents are given this page, by its place or through an import, which makes it an instruction file too. */
export function isGiven(root: string, path: string): boolean {
  const tolerate: Readable['tolerate'] = (read) => {
    try {
      return read();
    } catch (error) {
      if (error instanceof ForgeError || errorCode(error)) return undefined;
      throw error;
    }
  };
  return (isTold(path) || path.endsWith('.md')) && readAllTold({ root, tolerate }).has(path);
}

/** Git is not asked, since a person's local instructions are usually ignored by it. */
function instructionFilesIn(tree: Readable, folder: string, seen: Set<string>): string[] {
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
    return isTold(path) ? path : [];
  });
}

export function isTold(path: string): boolean {
  if (!/\.(?:mdc?|toml|txt)$|rules$/i.test(path)) return false;
  const kind = kindOfTarget(path);
  return kind === 'instructions' || (kind === 'skill' && isOfSkill(path)) || TOLD.some((each) => each.test(path));
}

function isFile(file: string): boolean {
  return existsSync(file) && statSync(file).isFile();
}
