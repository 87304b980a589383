import { count } from '../../base';
import type { Project } from '../../store';
import { findSkillFrictions, type SkillFriction } from './frictions';
import { levelOf } from './levels';
import type { Skill } from './library';
import { lintSkill } from './lint';
import type { SkillProblem } from './lint/source';
import { readUsage, type Usage } from './usage';
import { VALIDATING_USES, readValidations, type Validation } from './validation';

/** A skill with all that Forge knows of it. */
export interface SkillOverview {
  skill: Skill;
  level: number;
  usage: Usage;
  /** Only a forged skill has one. */
  validation?: Validation;
  problems: SkillProblem[];
  frictions: SkillFriction[];
}

export function overviewOf(project: Project, skills: readonly Skill[]): SkillOverview[] {
  const usageOf = readUsage(project);
  const validations = readValidations(project);
  const frictionsOf = findSkillFrictions(skills, usageOf);
  return skills.map((skill) => ({
    skill,
    level: levelOf(skill.text),
    usage: usageOf(skill),
    validation: skill.scope === 'project' ? validations.get(skill.name) : undefined,
    problems: lintSkill(skill.text, skill.file),
    frictions: frictionsOf(skill),
  }));
}

/** Such as "Lv.2 · used 5 times, 1 failed · validated". */
export function describeStanding({ level, usage, validation, frictions }: SkillOverview): string {
  const used = `used ${count(usage.used, 'time')}${usage.failed > 0 ? `, ${usage.failed} failed` : ''}`;
  return [
    `Lv.${level}`,
    ...(usage.used > 0 ? [used] : []),
    ...(usage.idle
      ? [`unused for ${count(usage.idle.sprints, 'sprint')}`]
      : usage.used === 0 && !validation
        ? ['no use seen']
        : []),
    ...frictions.map(({ subkind }) => subkind.replace('skill_', '')),
    ...(validation ? [validation.complete ? 'validated' : `validating ${validation.uses}/${VALIDATING_USES}`] : []),
  ].join(' · ');
}
