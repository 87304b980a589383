// The commands that a skill may use beyond the few times that its job is shown, which miss the project's own checks
// and the rarer steps.
import { posix } from 'node:path';
import { fitting } from '../../analyst';
import { groupBy, oneLine, tally, unique } from '../../base';
import {
  annotate,
  commandsOf,
  directoryOf,
  isInProject,
  parseCommand,
  purposeOf,
  relativeTo,
  subjectOf,
} from '../../calls';
import type { CiRun, Conversation } from '../../observe';
import { maskSecrets } from '../../store';
import { compact } from '../answers/course';
import { inFolder } from '../workflows/template';
import { jobStepOf } from './requests';

const LONGEST = 400;
const MOST_FORMS = 3;
const MOST_CHECKS = 16;
const CHECKS = ['type-check', 'format', 'lint', 'vet', 'test', 'generate code', 'build'];

/** The commands that work in most of some conversations, each with its commonest sets of options. */
export function usualEvidence(conversations: readonly Conversation[], room: number): string[] {
  const uses = conversations.flatMap(({ id, events, root }) =>
    events.flatMap((call) =>
      call.type === 'call' && annotate(call, root).outcome === 'passed'
        ? commandsOf(call).flatMap((command) => {
            const key = jobStepOf(command)?.join(' ');
            const text = placed(directoryOf(call, command, root), compact(relativeTo(root, command.text)));
            const options = command.args.filter((word) => /^--?[\w-]+$/.test(word)).sort();
            return key && text.length <= LONGEST ? { id, key, options: options.join(), text: oneLine(text) } : [];
          })
        : [],
    ),
  );
  const forms = [...groupBy(uses, ({ key }) => key).values()].flatMap((ofKey) =>
    [...groupBy(ofKey, ({ options }) => options).values()]
      .map((same) => ({
        spread: unique(same.map(({ id }) => id)).length,
        text: tally(same.map(({ text }) => text).sort((one, other) => one.length - other.length))[0]?.[0],
      }))
      .sort((one, other) => other.spread - one.spread)
      .slice(0, MOST_FORMS)
      // Another command tells more than another form of the same.
      .map(({ spread, text }, index) => ({ merit: spread / (index + 1), line: `Ran: ${text}` })),
  );
  const lines = forms.sort((one, other) => other.merit - one.merit).map(({ line }) => line);
  return fitting(lines, String, room);
}

/** The checks among what CI runs, as far as they need nothing of its machine. */
export function ciChecks(runs: readonly CiRun[]): string[] {
  const checks = runs.flatMap(({ script, directory = '.' }) =>
    parseCommand(script).flatMap((command) => {
      const isCheck = CHECKS.includes(purposeOf(subjectOf(command)) ?? '') && jobStepOf(command) !== undefined;
      const text = placed(posix.join(directory, command.directory ?? ''), oneLine(maskSecrets(command.text)));
      return isCheck && !/[$]|\{directory\}/.test(text) ? text : [];
    }),
  );
  return unique(checks).slice(0, MOST_CHECKS);
}

function placed(folder: string, command: string): string {
  return inFolder(folder !== '.' && isInProject(folder) ? folder : undefined, command);
}
