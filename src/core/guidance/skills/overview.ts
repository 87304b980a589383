import { count } from '../../base';
import { levelOf } from './levels';
import type { Skill } from './library';
import { lintSkill } from './lint';
import type { SkillProblem } from './lint/source';
import type { Usage, UsageOf } from './usage';
import { findSkillWarnings, type SkillWarning } from './warnings';

/** Successful uses after which a forged skill is trusted. */
export const VALIDATING_USES = 3;

export interface Validation {
  uses: number;
  complete: boolean;
}

/** A skill with all that Forge knows of it. */
export interface SkillOverview {
  skill: Skill;
  level: number;
  usage: Usage;
  /** Only a forged skill has one. */
  validation?: Validation;
  problems: SkillProblem[];
  warnings: SkillWarning[];
}

export function overviewOf(
  skills: readonly Skill[],
  usageOf: UsageOf,
  validations: ReadonlyMap<string, Validation>,
): SkillOverview[] {
  const warningsOf = findSkillWarnings(skills, usageOf);
  return skills.map((skill) => ({
    skill,
    level: levelOf(skill.text),
    usage: usageOf(skill),
    validation: skill.scope === 'project' ? validations.get(skill.name) : undefined,
    problems: lintSkill(skill.text, skill.file),
    warnings: warningsOf(skill),
  }));
}

/** Such as "Lv.2 · used 5 times, 1 failed · validated". */
export function describeStanding({ level, usage, validation, warnings }: SkillOverview): string {
  const used = `used ${count(usage.used, 'time')}${usage.failed > 0 ? `, ${usage.failed} failed` : ''}`;
  return [
    `Lv.${level}`,
    ...(usage.used > 0 ? [used] : []),
    ...(usage.idle
      ? [`unused for ${count(usage.idle.sprints, 'sprint')}`]
      : usage.used === 0 && !validation
        ? ['no use seen']
        : []),
    ...warnings.map(({ subkind }) => subkind.replace('skill_', '')),
    ...(validation ? [validation.complete ? 'validated' : `validating ${validation.uses}/${VALIDATING_USES}`] : []),
  ].join(' · ');
}
