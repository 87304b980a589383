// Hooks load this, so nothing that it imports may load zod.
import { rememberFor } from '../../base';
import { annotate, commandsOf, nameOf, subjectOf, type Call, type Cause } from '../../calls';
import { triggerHints } from './hints';
import { fits, shapesOf } from './shapes';
import type { Trigger } from './trigger';

/** This finished call shows the mistake, whether or not its exit code does. */
export function matchesFailure(trigger: Trigger, call: Call): boolean {
  const hints = triggerHints(trigger);
  if (hints.length > 0 && !hints.some((hint) => call.input.includes(hint) || call.tool === hint)) return false;
  const { outcome, causes } = annotate(call);
  return outcome !== 'passed' && causes.some((cause) => trigger.causes.some((key) => isCause(cause, key)));
}

/** This call is about to make the mistake. */
export function matchesAttempt(trigger: Trigger, call: Call): boolean {
  return trigger.attempts.some((attempt) => knownShapes(call).some((shape) => fits(attempt, shape)));
}

/** The mistake could have been made in this call. */
export function isOpportunity(trigger: Trigger, call: Call): boolean {
  return subjectsOf(call).some((subject) => trigger.subjects.includes(subject)) || matchesAttempt(trigger, call);
}

// One call is tested against every lesson.
const knownShapes = rememberFor((call: Call) => shapesOf(call));
const subjectsOf = rememberFor((call: Call) => [nameOf(call), ...commandsOf(call).map(subjectOf)]);

/** Mining knows the project's root and a hook may not, so a path counts when it ends in the one that was mined. */
function isCause({ kind, key }: Cause, mined: string): boolean {
  return key === mined || (mined.startsWith(`${kind}:`) && key.endsWith(`/${mined.slice(kind.length + 1)}`));
}
