// Hooks load this, so nothing that it imports may load zod.
import { rememberFor } from '../../base';
import { annotate, commandsOf, nameOf, runsCommand, subjectOf, type Call, type Cause } from '../../calls';
import { triggerHints } from './hints';
import { fits, shapesOf } from './shapes';
import type { Attempt, Trigger } from './trigger';

/** This finished call shows the mistake, whether or not its exit code does. */
export function matchesFailure(trigger: Trigger, call: Call): boolean {
  const hints = triggerHints(trigger);
  if (hints.length > 0 && !hints.some((hint) => call.input.includes(hint) || call.tool === hint)) return false;
  const { outcome, causes } = annotate(call);
  return outcome !== 'passed' && causes.some((cause) => trigger.causes.some((key) => isCause(cause, key)));
}

/** This call is about to make the mistake. */
export function matchesAttempt(trigger: Pick<Trigger, 'attempts'>, call: Call): boolean {
  return trigger.attempts.some((attempt) => knownShapes(call).some((shape) => fits(attempt, shape)));
}

/** This call runs one of a shared lesson's commands, and in the mistaken way if the lesson knows one for that command. */
export function matchesCommand(
  { commands, attempts }: { commands: string[]; attempts: Attempt[] },
  call: Call,
): boolean {
  return commands.some((command) => {
    if (!runsCommand(call, command)) return false;
    // The command takes the place of the subject that was mined, which may be narrower.
    const ways = attempts
      .filter(
        ({ program, has }) =>
          isWithin(has.find(isSubject)?.slice('does:'.length) ?? program, command) ||
          (!has.some(isSubject) && isWithin(command, program)),
      )
      .map((attempt) => ({ ...attempt, has: attempt.has.filter((mark) => !isSubject(mark)) }));
    return ways.length === 0 || matchesAttempt({ attempts: ways }, call);
  });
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

/** Whether a subject such as `go test` is the command or one of its subcommands. */
export function isWithin(subject: string, command: string): boolean {
  return `${subject} `.startsWith(`${command} `);
}

function isSubject(mark: string): boolean {
  return mark.startsWith('does:');
}
