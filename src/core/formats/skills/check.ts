import { groupBy, type CheckProblem } from '../../base';
import { GAP_STATUSES, errorIn, findSkill, isOpenGap, warningIn, type Gap, type Skill } from '../../guidance';
import type { Store } from '../../store';
import { GAPS } from './gap-file';
import { readLimits } from './limits';
import { FORGED, RELATIONS, readRelations, type ForgedSkill } from './registry';
import { readValidations } from './validation';

export function checkRegistry(store: Store, forged: ForgedSkill[], skills: Skill[]): CheckProblem[] {
  const file = store.path(FORGED.name);
  const validations = readValidations(store);
  return [
    ...forged.flatMap(({ name, line, forged_by: author }) => {
      const skill = findSkill(skills, name);
      const gone = `${name} is registered, but this checkout has no such skill. It may be on another branch.`;
      return [
        !skill && errorIn('skill-missing', file, gone, line),
        skill &&
          skill.header.forged !== true &&
          errorIn('forged-tag-missing', skill.file, `${name} is registered, but lacks "forged: true".`),
        !author && warningIn('forged-by-missing', file, `${name} has no "forged_by".`, line),
        skill && !validations.has(name) && warningIn('goal-missing', file, `${name} has no validation goal.`, line),
      ].filter((problem) => typeof problem === 'object');
    }),
    // Each person has a store of their own, so a skill that a colleague forged is in this state.
    ...skills
      .filter((skill) => skill.header.forged === true && !forged.some((record) => findSkill([skill], record.name)))
      .map((skill) =>
        warningIn('skill-unregistered', skill.file, `${skill.name} is tagged as forged, but is not in the registry.`),
      ),
  ];
}

export function checkGaps(store: Store, gaps: Gap[], forged: ForgedSkill[]): CheckProblem[] {
  const file = store.path(GAPS.name);
  const { max_gaps: maxGaps, encounter_log_limit: maxLog } = readLimits(store);
  const open = gaps.filter(isOpenGap).length;
  const byId = groupBy(gaps, ({ id }) => id);
  return [
    open > maxGaps && errorIn('too_many_gaps', file, `${open} gaps are open; the limit is ${maxGaps}.`),
    ...gaps.flatMap((gap) => {
      const { id, line, status, encounter_log: log } = gap;
      const registered = forged.some((record) => record.gap_ref === id || record.name === gap.forged_into);
      return [
        byId.get(id)?.[0] !== gap && errorIn('gap-duplicate', file, `The id ${id} is used twice.`, line),
        !GAP_STATUSES.includes(status) &&
          errorIn('gap-status', file, `${id} has the unknown status "${status}".`, line),
        status === 'forged' &&
          !registered &&
          errorIn('gap-unregistered', file, `${id} is forged, but its skill is not in the registry.`, line),
        log.length > maxLog &&
          warningIn('log-too-long', file, `${id} logs ${log.length} encounters; the limit is ${maxLog}.`, line),
      ];
    }),
  ].filter((problem) => problem !== false);
}

export function checkRelations(store: Store, skills: Skill[]): CheckProblem[] {
  return readRelations(store)
    .filter(({ source, target }) => findSkill(skills, source) && !findSkill(skills, target))
    .map(({ source, target }) =>
      warningIn(
        'relation-dangling',
        store.path(RELATIONS.name),
        `${source} is related to ${target}, which does not exist.`,
      ),
    );
}
