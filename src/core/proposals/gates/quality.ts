import { sum } from '../../base';
import { linesOf } from '../../guidance';
import { targetOf } from '../facts';
import type { GateResult, ProposalDraft } from '../proposal';
import { gradeSkill, type Dimension, type Grade, type Grades } from './grades';

export const UNSAFE = 'quality_gate_poor_safety';

const VALUES: Record<Grade, number> = { good: 1, average: 0.5, poor: 0 };
const EPSILON = { strict_improve: 0, no_regression: 0.02 };
const NAMES: Record<Dimension, string> = {
  safety: 'Safety',
  completeness: 'Completeness',
  executability: 'Executability',
  maintainability: 'Maintainability',
  cost_awareness: 'Cost awareness',
};
const DIMENSIONS = Object.keys(NAMES) as Dimension[];

/** A new skill must beat an average one, and an update must not make its skill worse. Poor safety always fails. */
export function qualityGate(draft: ProposalDraft): GateResult {
  const { path, before, after } = targetOf(draft);
  const accepted = new Set(draft.changes.flatMap((change) => linesOf(change.before)));
  const scripts = draft.changes.slice(1).map((change) => change.after ?? '');
  const old = draft.category === 'skill-update' && before ? gradeSkill(before, path, '', accepted) : undefined;
  const grades = gradeSkill(after ?? '', path, scripts.join('\n'), accepted);
  const policy = old ? 'no_regression' : 'strict_improve';
  const [from, to] = [meanOf(old), meanOf(grades)];
  const improves = old ? to >= from - EPSILON.no_regression : to > from + EPSILON.strict_improve;
  const unsafe = grades.safety.grade === 'poor';
  const passed = improves && !unsafe;
  const detail = unsafe
    ? `Its safety is poor, since ${grades.safety.why}.`
    : old
      ? `The skill scored ${from.toFixed(1)} and would score ${to.toFixed(1)}. It must not get worse.`
      : `It scores ${to.toFixed(1)} of 1. A new skill must beat ${from.toFixed(1)}.`;
  const delta = Math.round((to - from) * 10) / 10;
  return {
    gate: 'quality',
    outcome: passed ? 'passed' : 'failed',
    code: passed ? undefined : unsafe ? UNSAFE : `quality_gate_${old ? 'regression' : 'no_improvement'}`,
    detail,
    scores: DIMENSIONS.map((dimension) => {
      const { grade, why } = grades[dimension];
      const was = old && old[dimension].grade !== grade ? ` (was ${old[dimension].grade})` : '';
      return { name: NAMES[dimension], value: VALUES[grade], of: 1, note: `${grade}${was}: ${why}` };
    }),
    figures: {
      policy,
      epsilon: EPSILON[policy],
      old_judgments: judgmentsOf(old),
      new_judgments: judgmentsOf(grades),
      verdict: { passed, before: from, after: to, delta, policy, split: 'all', n_cases: 5, reason: detail },
    },
  };
}

/** With no grades, the baseline of an average skill. */
function judgmentsOf(grades: Grades | undefined): Record<string, Grade> {
  return Object.fromEntries(DIMENSIONS.map((dimension) => [dimension, grades?.[dimension].grade ?? 'average']));
}

function meanOf(grades: Grades | undefined): number {
  return sum(Object.values(judgmentsOf(grades)).map((grade) => VALUES[grade])) / DIMENSIONS.length;
}
