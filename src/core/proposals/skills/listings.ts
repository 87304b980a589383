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
import type { FileChange } from '../proposal';

const MEMORY = 'master-memory.md';
const Manifest = z.object({ skills: z.union([z.string(), z.array(z.unknown())]).optional() });

/** The changes that enter a new skill in its plugin's manifest and in `master-memory.md`, where the project has them. */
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
  ];
}

export function listingsOfLevelUp(tree: Worktree, name: string, level: number): FileChange[] {
  return editEntries(tree, name, (entry) => entry.replace(/\bLv\.\d+/, `Lv.${level}`));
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
