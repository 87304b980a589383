import { posix } from 'node:path';
import { count, unique } from '../../base';
import {
  findNaming,
  findSkillWarnings,
  isSkillFile,
  readTarget,
  textsBelow,
  type Idleness,
  type Skill,
  type SkillWarning,
  type Worktree,
} from '../../guidance';
import type { ProposalDraft } from '../proposal';
import { listingsOfDeletion } from '../skills/listings';
import { attempt, fewest, type ScanSource } from './source';

export const DELETIONS: ScanSource = {
  draft({ tree, skills, usageOf, proposals }) {
    const [warningsOf, namingOf] = [findSkillWarnings(skills, usageOf), findNaming(tree)];
    const drafts = skills.flatMap((skill) => {
      const idle = skill.scope === 'project' ? usageOf(skill).idle : undefined;
      return idle && !idle.advisory && !namingOf(skill.path, skill.text)
        ? attempt(tree, skill.file, () => draftDeletion(tree, skill, idle, warningsOf(skill)))
        : [];
    });
    return fewest(drafts, proposals);
  },
  whyGone({ author, topic }, { tree, skills, usageOf }, isRedrafted) {
    const skill = author === 'forge' && !isRedrafted && skills.find(({ path }) => topic === deletionTopic(path));
    if (!skill) return undefined;
    const isUsed = usageOf(skill).idle?.advisory !== false;
    const detail = isUsed
      ? `${skill.name} is no longer a skill that goes unused.`
      : findNaming(tree)(skill.path, skill.text);
    return detail ? { code: 'out_of_date', detail } : undefined;
  },
};

/** Takes a skill that agents keep passing over out of the project. Applying it leaves a copy in the store. */
function draftDeletion(
  tree: Worktree,
  skill: Skill,
  { observations, sprints, days }: Idleness,
  standing: readonly SkillWarning[],
): ProposalDraft {
  const others = isSkillFile(skill.path)
    ? textsBelow(tree.root, posix.dirname(skill.path)).filter(({ path }) => path !== skill.path)
    : [];
  const left = others.filter(({ text }) => text === null);
  const removed = [skill.path, ...others.flatMap(({ path, text }) => (text === null ? [] : path))];
  const frictions = observations.flatMap(({ friction }) => friction ?? []);
  const called = unique(frictions.map(({ subkind }) => subkind.replace('skill_', ''))).join(' and ');
  return {
    category: 'deletion',
    source: frictions.length > 0 ? 'friction' : 'usage',
    author: 'forge',
    topic: deletionTopic(skill.path),
    title: `Delete the unused skill ${skill.name}`,
    rationale:
      `Agents were offered ${skill.name} in ${count(sprints, 'sprint')} over ${count(days, 'day')}, and never loaded it.` +
      (called ? ` Friction events call it ${called}.` : ''),
    changes: [
      ...removed.map((path) => ({ path, before: readTarget(tree.root, path), after: null })),
      ...listingsOfDeletion(tree, skill),
    ],
    evidence: [...new Map(observations.map((each) => [each.sprintId, each])).values()].slice(-5).map(({ ref, at }) => ({
      ref,
      timestamp: at,
      excerpt: `${skill.name} was on offer, and was not loaded.`,
      label: 'Unused',
    })),
    frictions: frictions.map(({ id }) => ({ id })),
    // An idle skill costs one description in each conversation, which is less than any repeated mistake does.
    score: 0.5,
    notes: [
      ...standing.flatMap(({ subkind, detail }) => (subkind === 'skill_redundant' ? detail : [])),
      'Forge sees only the conversations on this machine. Others may use the skill.',
      ...(left.length > 0
        ? [`Links and files that are not text stay: ${left.map(({ path }) => path).join(', ')}.`]
        : []),
    ],
  };
}

function deletionTopic(path: string): string {
  return `deletion:${path}`;
}
