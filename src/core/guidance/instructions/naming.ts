import { escapePattern, lineAt, unique } from '../../base';
import type { Worktree } from '../files/worktree';
import { headerOf, isOfSkill, nameFromPath } from '../skills/library';
import { readAllTold } from './told';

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
    for (const [file, content] of (instructions ??= readAllTold(tree))) {
      const isItself = file === path || (isOfSkill(file) && nameFromPath(file) === nameFromPath(path));
      const at = isItself ? -1 : content.search(pattern);
      if (at >= 0) return `Line ${lineAt(content, at)} of \`${file}\` names the skill ${names.at(-1)}.`;
    }
    return undefined;
  };
}
