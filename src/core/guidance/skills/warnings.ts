import { count, jaccard, terms } from '../../base';
import type { Skill } from './library';
import { IDLE_SPRINTS, type Usage } from './usage';

/** Trouble with a skill as a whole, which no single conversation shows. */
export interface SkillWarning {
  subkind: 'skill_stale' | 'skill_redundant';
  /** A sentence for the user. */
  detail: string;
}

/** Agents choose a skill by its name and description, so two that share more of those words answer the same requests. */
const REDUNDANT_OVERLAP = 0.8;

/** Gives the means to ask whether one of the project's skills is stale or redundant. Neither deletes it by itself. */
export function findSkillWarnings(
  skills: readonly Skill[],
  usageOf: (skill: Skill) => Usage,
): (skill: Skill) => SkillWarning[] {
  const rivals = skills.filter(({ scope, description }) => scope === 'project' && description !== '');
  const known = new Map<Skill, Set<string>>();
  const wordsOf = (skill: Skill): Set<string> => {
    const words = known.get(skill) ?? terms(`${skill.name} ${skill.description}`);
    known.set(skill, words);
    return words;
  };
  // Of two alike, the one that agents load less is the spare. A copy in a second agent's folder is deliberate.
  const outdoes = (rival: Skill, skill: Skill): boolean =>
    rival.name !== skill.name &&
    jaccard(wordsOf(rival), wordsOf(skill)) > REDUNDANT_OVERLAP &&
    (usageOf(rival).loaded - usageOf(skill).loaded || rivals.indexOf(skill) - rivals.indexOf(rival)) > 0;
  return (skill) => {
    if (skill.scope !== 'project') return [];
    const warnings: SkillWarning[] = [];
    const sprints = usageOf(skill).idle?.sprints ?? 0;
    if (sprints >= IDLE_SPRINTS) {
      const detail = `${skill.name} was offered in ${count(sprints, 'sprint')} running, and not loaded.`;
      warnings.push({ subkind: 'skill_stale', detail });
    }
    const rival = rivals.includes(skill) && rivals.find((other) => outdoes(other, skill));
    if (rival) {
      const detail = `${skill.name} is described almost as ${rival.name} is, so agents cannot choose between them.`;
      warnings.push({ subkind: 'skill_redundant', detail });
    }
    return warnings;
  };
}
