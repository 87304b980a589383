import { subjectOf } from '../../lessons/commands/parse';
import { commandsOf, onlyLooks } from '../../lessons/landmines/calls';
import { isHarmless } from '../../lessons/landmines/cause';
import { diagnose, type Blamed } from '../../lessons/landmines/diagnose';
import type { CallEvent, Conversation } from '../../observe/transcripts/conversation';

/** One call, with what it means for the course of the work. */
export interface Step {
  call: CallEvent;
  /** It failed, whether or not its exit code said so. */
  failed: boolean;
  cause?: Blamed;
  /** The tests, linters and builds whose result it shows, by names such as `npm run test`. */
  checks: { name: string; failed: boolean }[];
  /** Project files that it changed. */
  edited: string[];
}

const CHECK =
  /(?:^|[ :_-])(?:tests?|specs?|lint|check|typecheck|build|compile|vet|verify|clippy|ci|e2e|make|tsc|eslint|pytest|jest|vitest|mocha|rspec|phpunit|mypy|pyright|ruff|tox|rubocop|ctest)(?:$|[ :_-])/;

export function readWork({ events, root }: Conversation): Step[] {
  return events.flatMap((call): Step[] => {
    if (call.type !== 'call') return [];
    const { outcome, causes } = diagnose(call, root);
    const [cause] = causes;
    const failed = (outcome === 'failed' || outcome === 'hidden') && !(cause && isHarmless(cause.kind));
    const commands = commandsOf(call).filter((command) => !onlyLooks(command));
    const blamed = failed ? (commands.find((command) => command === cause?.command) ?? commands.at(-1)) : undefined;
    // Commands after the one that failed may never have run.
    const ran = failed
      ? commands.slice(0, commands.findIndex((command) => command === blamed) + 1)
      : outcome === 'passed'
        ? commands
        : [];
    const changes =
      (call.action === 'edit' || call.action === 'write') &&
      !failed &&
      (call.status === 'ok' || call.status === 'unknown');
    return [
      {
        call,
        failed,
        cause: failed ? cause : undefined,
        checks: ran.flatMap((command) => {
          const name = subjectOf(command);
          return CHECK.test(name) && !/^(?:git|gh) /.test(name) ? { name, failed: command === blamed } : [];
        }),
        edited: changes ? call.paths.filter((path) => !/^(?:[/~]|\.\.|[A-Za-z]:)/.test(path)) : [],
      },
    ];
  });
}
