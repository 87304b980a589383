import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { clip, count, groupBy, inlineCode, problemOf, unique } from '../../base';
import { findSkill, type Worktree } from '../../guidance';
import type { Inputs } from '../inputs';
import type { ProposalDraft } from '../proposal';
import { draftSkillUpdate } from '../skills/drafts';
import type { ScanSource } from './source';

/** A sprint that commits more files than this may have brought a pattern of its own. */
const SMALL_SPRINT_FILES = 5;
/** One file shows no pattern. */
const PATTERN_FILES = 2;
const MAX_FOLDERS = 3;
/** The skills that tell a role how the code is laid out. The first that exists gets the addition. */
const LAYOUT_SKILLS = ['architect-skills', 'engineer-skills'];

/** After a large sprint, points the project's layout skill at the folders which that sprint began and none names. */
export const LARGE_SPRINT: ScanSource = {
  draft: (inputs) => draftLayout(inputs).catch((error) => void inputs.tree.report(problemOf(inputs.tree.root, error))),
};

async function draftLayout(inputs: Inputs): Promise<ProposalDraft[]> {
  const { tree, skills } = inputs;
  const own = skills.filter(({ scope }) => scope === 'project');
  const layouts = LAYOUT_SKILLS.flatMap((name) => findSkill(own, name) ?? []);
  const [skill] = layouts;
  const sprint = skill && tree.git && inputs.sprints.findLast(({ closedAt }) => closedAt);
  if (!sprint) return [];
  const episodes = inputs.episodes
    .filter(({ sprintId, kind, commits }) => sprintId === sprint.id && kind !== 'imported' && commits.length > 0)
    .reverse();
  const files = unique(episodes.flatMap((episode) => episode.files));
  const first = episodes[0]?.commits[0];
  if (!first || files.length <= SMALL_SPRINT_FILES) return [];
  const earlier = await foldersBefore(tree, first.hash);
  if (!earlier) return [];
  const present = files.filter((file) => !/(?:^|\/)\./.test(file) && existsSync(join(tree.root, file)));
  const begun = [...groupBy(present, (file) => outermostNew(file, earlier))]
    .flatMap(([folder, members]) =>
      folder && members.length >= PATTERN_FILES ? { folder, members: members.sort() } : [],
    )
    .filter(({ folder }) => !layouts.some(({ text }) => text.includes(folder.includes('/') ? folder : `${folder}/`)))
    .sort((left, right) => right.members.length - left.members.length)
    .slice(0, MAX_FOLDERS);
  if (begun.length === 0) return [];
  const evidence = episodes
    .filter((episode) => begun.some(({ members }) => members.some((file) => episode.files.includes(file))))
    .flatMap(({ commits, endedAt }) =>
      commits.map(({ hash, subject }) => ({ ref: hash, timestamp: endedAt, excerpt: subject })),
    )
    .slice(0, 5);
  const pointers = begun.map(
    ({ folder, members: [example = ''] }) =>
      `- For new code in ${inlineCode(`${folder}/`)}, follow the files there, such as ${inlineCode(posix.relative(folder, example))}.`,
  );
  return [
    draftSkillUpdate(inputs, {
      skill: skill.path,
      capability: 'Project Layout',
      addition: [...pointers, '', 'When NOT to use: for code in other folders.'].join('\n'),
      origin: `a sprint that changed ${count(files.length, 'file')}`,
      source: 'sprint',
      topic: `sprint-layout:${skill.name}:${sprint.id}`,
      title: `Tell ${skill.name} of ${clip(begun.map(({ folder }) => folder).join(', '), 60)}`,
      rationale: `The last sprint changed ${count(files.length, 'file')}, and began ${count(begun.length, 'folder')} that the skill does not mention.`,
      evidence,
      // Commits are evidence, and no friction.
      frictions: [],
    }),
  ];
}

/** The folders that a commit's parent has. Undefined for a first commit, before which nothing was established. */
async function foldersBefore(tree: Worktree, hash: string): Promise<Set<string> | undefined> {
  const parent = await tree.git?.(['rev-parse', '--verify', '--quiet', '--end-of-options', `${hash}^`], {
    answers: [1],
  });
  if (!parent) return undefined;
  return new Set((await tree.git?.(['ls-tree', '-r', '-d', '-z', '--name-only', parent.trim()]))?.split('\0'));
}

function outermostNew(file: string, earlier: ReadonlySet<string>): string | undefined {
  const parts = file.split('/').slice(0, -1);
  return parts.map((_, index) => parts.slice(0, index + 1).join('/')).find((folder) => !earlier.has(folder));
}
