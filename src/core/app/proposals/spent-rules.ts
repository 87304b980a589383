import { guardedAct } from '../../brief';
import { acceptedRules, type AcceptedRule, type Inputs } from '../../proposals';
import type { Project } from '../../store';
import { scorecardsOf, type Scorecard } from '../../verify';
import { readDeliveries } from '../agents/deliveries';
import { isGuarded } from '../agents/guard-log';
import { chancesOf } from '../insights/chances';

export function scorecardsFor(project: Project, inputs: Inputs, accepted: readonly AcceptedRule[]): Scorecard[] {
  if (accepted.length === 0) return [];
  const { conversations, instructions } = inputs;
  const lessons = accepted.map(({ lesson }) => lesson);
  return scorecardsOf(accepted, {
    conversations,
    instructions,
    deliveries: readDeliveries(project),
    hadChance: chancesOf(project, lessons, conversations),
    canGuard: (lesson) => guardedAct(lesson) !== undefined && !isGuarded(project, lesson),
  });
}

export function readSpentRules(project: Project, inputs: Inputs): Inputs['spentRules'] {
  const accepted = acceptedRules(inputs.proposals, inputs.lessons);
  return scorecardsFor(project, inputs, accepted).flatMap(({ verdict, summary }, index) => {
    const rule = accepted[index];
    // The person is being asked about such a lesson already, and their answer decides what becomes of its rule.
    if (!rule || rule.lesson.awaitsDecision || (verdict !== 'disproved' && verdict !== 'idle')) return [];
    return { proposal: rule.proposal, why: [summary, rule.lesson.statusReason].filter(Boolean).join(' ') };
  });
}
