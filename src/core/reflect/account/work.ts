import { annotate, commandsOf, isFileEdit, onlyLooks, subjectOf, wentWrong, type Cause } from '../../calls';
import { eventRef } from '../../learn';
import type { CallEvent, Conversation } from '../../observe';

interface Run {
  name: string;
  failed: boolean;
}

/** One call, with what it means for the course of the work. */
export interface WorkCall {
  call: CallEvent;
  ref: string;
  /** It failed, whether or not its exit code said so. */
  failed: boolean;
  cause?: Cause;
  /** The commands whose result it shows, by names such as `npm run test`. */
  runs: Run[];
  /** Those of them that are tests, linters or builds. */
  checks: Run[];
  /** Project files that it changed. */
  edited: string[];
}

const CHECKER =
  /^(?:make|tsc|eslint|pytest|jest|vitest|mocha|rspec|phpunit|mypy|pyright|ruff|tox|rubocop|ctest|[\w-]*lint)(?: |$)/;
const CHECK =
  /[ :](tests?|specs?|lint|check|type-?check|build|compile|vet|verify|clippy|e2e|tsc|eslint|pytest|jest|vitest)(?:$|[ :_-])/;

/** What sort of check a command is, which stays the same when it is run another way. Undefined when it is none. */
export function checkKind(name: string): string | undefined {
  if (/^(?:git|gh) /.test(name)) return undefined;
  return /lint/.test(name) ? 'lint' : (CHECK.exec(name)?.[1] ?? CHECKER.exec(name)?.[0].trim());
}

export function readWork({ id, events, root }: Conversation): WorkCall[] {
  return events.flatMap((call): WorkCall[] => {
    if (call.type !== 'call') return [];
    const { outcome, causes } = annotate(call, root);
    const [cause] = causes;
    const failed = wentWrong({ outcome, causes });
    const commands = commandsOf(call).filter((command) => !onlyLooks(command));
    const blamed = failed ? (commands.find((command) => command === cause?.command) ?? commands.at(-1)) : undefined;
    // Commands after the one that failed may never have run.
    const ran = failed
      ? commands.slice(0, commands.findIndex((command) => command === blamed) + 1)
      : outcome === 'passed'
        ? commands
        : [];
    const runs = ran.map((command) => ({ name: subjectOf(command), failed: command === blamed }));
    const changes = isFileEdit(call) && !failed && (call.status === 'ok' || call.status === 'unknown');
    return [
      {
        call,
        ref: eventRef(id, call.id),
        failed,
        cause: failed ? cause : undefined,
        runs,
        checks: runs.filter(({ name }) => checkKind(name)),
        edited: changes ? call.paths.filter((path) => !/^(?:[/~]|\.\.|[A-Za-z]:)/.test(path)) : [],
      },
    ];
  });
}
