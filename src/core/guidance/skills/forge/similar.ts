import { jaccard, oneLine, sharedCount, terms } from '../../../base';
import { isCalled, type Skill } from '../library';
import type { Step } from './steps';

export interface Overlap {
  /** The skill that does the same job, and so should be levelled up instead. */
  same?: Skill;
  /** The steps that it lacks. */
  missing: Step[];
  /** Skills that do a part of the job. */
  related: Skill[];
}

/** A skill whose name and first sentence share this much with a procedure does the same job, or else a part of it. */
const SAME_WORDS = 0.6;
const RELATED_WORDS = 0.25;
const MAX_RELATED = 3;

/**
 * Compares a procedure with the existing skills. A long skill quotes nearly every common command,
 * so shared commands count only when the skill's name is also about the procedure.
 */
export function findOverlap(
  skills: readonly Skill[],
  { name, purpose, steps }: { name: string; purpose: string; steps: readonly Step[] },
): Overlap {
  const topic = terms(`${name} ${purpose}`);
  const ranked = skills
    .map((skill) => {
      const named = terms(skill.name);
      const nameFit = sharedCount(named, topic) / Math.max(named.size, 1);
      const wording = jaccard(topic, terms(`${skill.name} ${skill.description.split(/\.\s/)[0] ?? ''}`));
      const namesake = isCalled(skill, name);
      const worthReading = namesake || nameFit >= 0.5 || wording >= RELATED_WORDS;
      const missing = worthReading ? missingSteps(skill, steps) : [...steps];
      const covered = 1 - missing.length / Math.max(steps.length, 1);
      const same = namesake || wording >= SAME_WORDS || (nameFit > 0.5 && steps.length > 0 && covered >= 0.5);
      const related = wording >= RELATED_WORDS || (nameFit >= 0.5 && missing.length < steps.length);
      const score = Number(namesake) * 8 + Number(skill.scope === 'project') * 4 + wording + covered;
      return { skill, missing, namesake, same, related, score };
    })
    .sort((left, right) => right.score - left.score);
  // Forge does not put a project's steps into one of the user's own skills, so it composes with it instead.
  const same = ranked.find(
    (each) => each.same && (each.skill.scope === 'project' || each.namesake || each.missing.length === 0),
  );
  const related = ranked.filter((each) => each !== same && (each.same || each.related));
  return {
    same: same?.skill,
    missing: same?.missing ?? [...steps],
    related: related.slice(0, MAX_RELATED).map((each) => each.skill),
  };
}

function missingSteps(skill: Skill, steps: readonly Step[]): Step[] {
  const text = oneLine(skill.text);
  const known = terms(text);
  return steps.filter((step) =>
    step.subjects.length > 0
      ? !step.subjects.every((subject) => text.includes(subject))
      : ![...terms(step.text)].every((term) => known.has(term)),
  );
}
