// What a conversation's clues add to its episode's signal.
import { unique } from '../../base';
import { frictionsOf, isObjection, isStuck, type Clues, type Friction } from '../../learn';
import type { SkillRun, Trouble } from '../../observe';

export function troubleOf(clues: Clues): Trouble {
  const frictions = frictionsOf(clues);
  const skillRuns = skillRunsOf(clues.skills.spans, frictions);
  return {
    frictions: frictions.length,
    corrections: frictions.filter(isObjection).length,
    paths: unique(frictions.flatMap(({ paths }) => paths)),
    stuck: frictions.some(isStuck),
    skillRuns: skillRuns.length > 0 ? skillRuns : undefined,
  };
}

/** A skill that another one loads works for it, and is part of that one's run. One that was only loaded had none. */
export function skillRunsOf(spans: Clues['skills']['spans'], frictions: readonly Friction[]): SkillRun[] {
  const used = spans.filter(({ kind, outcome }) => kind === 'skill' && ['succeeded', 'failed'].includes(outcome));
  return used
    .filter((span, index) => !used.slice(0, index).some(({ until }) => span.at < until))
    .map(({ name, outcome, at, until }) => {
      const milliseconds = Date.parse(until) - Date.parse(at);
      // Without times, nothing tells which frictions fell within it.
      const met =
        milliseconds > 0 ? frictions.filter(({ timestamp }) => at < timestamp && timestamp <= until) : undefined;
      return {
        skill: name,
        outcome: outcome === 'failed' ? 'failure' : 'success',
        duration_m: met ? Math.round(milliseconds / 6000) / 10 : null,
        metrics: met ? { frictions: met.length, stagnation: met.some(isStuck) } : {},
      };
    });
}
