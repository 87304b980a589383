import { posix } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import type { Nodes } from 'mdast';
import * as z from 'zod';
import { firstLine, inlineCode, inlineText, lastLine, nodesIn, outlineOf, parseJson, problemOf } from '../../base';
import {
  addSection,
  applyEdit,
  locateSection,
  isSkillFile,
  joinLike,
  linesOf,
  readTarget,
  splitLines,
  type Skill,
  type Worktree,
} from '../../guidance';
import { changedLines } from '../diffs';
import { withBlock } from '../placement/lines';
import type { FileChange } from '../proposal';

const MEMORY = 'master-memory.md';
/** What an agent keeps of the conversation in hand, beside its `master-memory.md`. */
const SESSION_MEMORIES = ['main/current-session.md', 'current-session.md'];
const Manifest = z.object({ skills: z.union([z.string(), z.array(z.unknown())]).optional() });

/** The changes that enter a new skill in its plugin's manifest, `master-memory.md` and the session memory, where the project has them. */
export function listingsOfNewSkill(
  tree: Worktree,
  skills: readonly Skill[],
  path: string,
  summary: string,
): FileChange[] {
  const name = posix.basename(posix.dirname(path));
  const entry = `- ${inlineCode(name)} (Lv.1) -- ${inlineText(summary)}`;
  return [
    ...editManifest(tree, path, (listed, entryOf) => {
      // Some agents take a list as complete, so a new one names the plugin's other skills too.
      const siblings = skills.flatMap((skill) => entryOf(skill.path) ?? []);
      const own = entryOf(path) ?? '';
      const covered = listed?.some((each) => typeof each === 'string' && `${own}/`.startsWith(`./${trimmed(each)}/`));
      return covered ? undefined : [...(listed ?? siblings), own];
    }),
    ...edit(tree, MEMORY, (text) => {
      const lines = splitLines(text);
      const section = locateSection(lines, /^##+ .*skill/i) ?? locateSection(lines, /^##+ .*command/i);
      if (!section) return applyEdit(text, addSection(lines, ['## Skills', '', entry], /^$/));
      const insert = lines[section.end - 2]?.startsWith('- ') ? [entry] : ['', entry];
      return applyEdit(text, { line: section.end, remove: 0, insert });
    }),
    ...noteInSession(tree, `Forged the skill ${inlineCode(name)} (Lv.1), which ${inlineText(summary)}.`),
  ];
}

export function listingsOfLevelUp(tree: Worktree, name: string, level: number): FileChange[] {
  return [
    ...editEntries(tree, name, (entry) => entry.replace(/\bLv\.\d+/, `Lv.${level}`)),
    ...noteInSession(tree, `Levelled up the skill ${inlineCode(name)} to Lv.${level}.`),
  ];
}

export function listingsOfDeletion(tree: Worktree, { name, path }: Skill): FileChange[] {
  return [
    ...editManifest(tree, path, (listed, entryOf) => {
      const kept = listed?.filter((each) => typeof each !== 'string' || `./${trimmed(each)}` !== entryOf(path));
      return kept?.length === listed?.length ? undefined : kept;
    }),
    ...editEntries(tree, name, () => ''),
  ];
}

export function isSessionMemory(path: string): boolean {
  return SESSION_MEMORIES.includes(path);
}

/** Takes a change's note out of the session memory, if the agent has not cleared it. All that the agent wrote since stays. */
export function withoutNote(change: FileChange, current: string): string {
  const note = changedLines(change).added.findLast((line) => line.trim() !== '');
  const lines = linesOf(current);
  const at = lines.findLastIndex((line) => line === note);
  if (at < 0) return current;
  const from = lines[at - 1] === '' ? at - 1 : at;
  return joinLike(lines.toSpliced(from, at + 1 - from), current);
}

/** The agent rewrites this file as it works. A paragraph at the very end still merges after that. */
function noteInSession(tree: Worktree, note: string): FileChange[] {
  const noted = (text: string): string => joinLike(withBlock(text, [`**Forge:** ${note}`]), text);
  return SESSION_MEMORIES.flatMap((path) => edit(tree, path, noted)).slice(0, 1);
}

/** Changes each list item of `master-memory.md` that stands for the skill, with all the lines that belong to it. */
function editEntries(tree: Worktree, name: string, change: (entry: string) => string): FileChange[] {
  return edit(tree, MEMORY, (text) => {
    const outline = outlineOf(text);
    const isEntry = (node: Nodes): boolean => node.type === 'listItem' && isEntryOf(outline.sourceOf(node), name);
    const entries = nodesIn(outline.blocks, (node) => node.type !== 'blockquote' && !isEntry(node)).filter(isEntry);
    const lines = entries.reduceRight((all, entry) => {
      const [from, to] = [firstLine(entry), lastLine(entry) + 1];
      return all.toSpliced(from, to - from, ...linesOf(change(all.slice(from, to).join('\n'))));
    }, linesOf(text));
    return joinLike(lines, text);
  });
}

function isEntryOf(line: string, name: string): boolean {
  return /^\s*[-*] [`*"]*\/?([\w-]+)[`*"]*(?: \(Lv| --| —|:)/.exec(line)?.[1] === name;
}

function editManifest(
  tree: Worktree,
  skillPath: string,
  change: (listed: unknown[] | undefined, entryOf: (path: string) => string | undefined) => unknown[] | undefined,
): FileChange[] {
  const plugin = /^(plugins\/[^/]+\/|)skills\//.exec(skillPath)?.[1];
  if (plugin === undefined) return [];
  const entryOf = (path: string): string | undefined =>
    path.startsWith(`${plugin}skills/`) && isSkillFile(path)
      ? `./${posix.dirname(path.slice(plugin.length))}`
      : undefined;
  return [`${plugin}.claude-plugin/plugin.json`, `${plugin}plugin.json`].flatMap((path) =>
    edit(tree, path, (text) => {
      const { skills } = parseJson(text, Manifest, path);
      const changed = change(typeof skills === 'string' ? [skills] : skills, entryOf);
      const indent = /^[ \t]+/m.exec(text)?.[0] ?? '  ';
      const formattingOptions = { insertSpaces: !indent.includes('\t'), tabSize: indent.length };
      return changed ? applyEdits(text, modify(text, ['skills'], changed, { formattingOptions })) : text;
    }),
  );
}

/** A listing that cannot be read is reported and left out, since the skill works without it. */
function edit(tree: Worktree, path: string, change: (text: string) => string): FileChange[] {
  try {
    const before = readTarget(tree.root, path);
    const after = before === null ? null : change(before);
    return after === before ? [] : [{ path, before, after }];
  } catch (error) {
    tree.report(problemOf(path, error));
    return [];
  }
}

function trimmed(folder: string): string {
  return folder.replace(/^\.\/|\/+$/g, '');
}
