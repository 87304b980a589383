import { posix } from 'node:path';
import { count, unique } from '../../base';
import { isSkillFile, type Idleness, type Skill, type SkillFriction } from '../../guidance';
import type { Project } from '../../store';
import type { ProposalDraft } from '../proposal';
import { readTarget } from '../targets';
import { filesBelow } from './files';
import { recordsOfDeletion } from './records';

/** Takes a skill that agents keep passing over out of the project. Applying it leaves a copy in the store. */
export function draftDeletion(
  project: Project,
  skill: Skill,
  { observations, sprints, days }: Idleness,
  standing: readonly SkillFriction[],
): ProposalDraft {
  const others = isSkillFile(skill.path)
    ? filesBelow(project, posix.dirname(skill.path)).filter(({ path }) => path !== skill.path)
    : [];
  const left = others.filter(({ text }) => text === null);
  const removed = [skill.path, ...others.flatMap(({ path, text }) => (text === null ? [] : path))];
  const frictions = observations.flatMap(({ friction }) => friction ?? []);
  const called = unique(frictions.map(({ subkind }) => subkind.replace('skill_', ''))).join(' and ');
  return {
    op: 'delete_skill',
    category: 'deletion',
    source: frictions.length > 0 ? 'friction' : 'usage',
    author: 'forge',
    topic: deletionTopic(skill.path),
    title: `Delete the unused skill ${skill.name}`,
    rationale:
      `Agents were offered ${skill.name} in ${count(sprints, 'sprint')} over ${count(days, 'day')}, and never loaded it.` +
      (called ? ` Friction events call it ${called}.` : ''),
    changes: [
      ...removed.map((path) => ({ path, before: readTarget(project, path), after: null })),
      ...recordsOfDeletion(project, skill),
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

export function deletionTopic(path: string): string {
  return `deletion:${path}`;
}
