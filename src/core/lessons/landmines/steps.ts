// Commands that an agent runs between a failure and the next attempt.
import { subjectOf, type SimpleCommand } from '../commands/parse';
import { commandsOf, onlyLooks, showCommand } from './calls';
import type { Pair } from './changes';
import type { Change } from './failure';
import { placeOf, relativeTo } from './masking';

const REWRITES = /fmt|format|\bfix\b|--write|autocorrect|Apply\b|^(?:black|isort)\b|\s-[wAa](?:\s|$)/;
const REPORTS_ONLY = /[-:]check\b(?!.*--(?:write|fix))|Check\b|--(?:diff|dry-run|verify-no-changes)|fmt -[ld](?! -w)/;
const CHECKS =
  /check|(?:^| )(?:py)?tests?\b|spec\b|lint|\bvet\b|verify|\bgit (?:add|commit|push|stash|switch)|--(?:help|version|dry-run)|^curl/;

/** A command as a step that may have cured a failure. One that only looks, checks or is a throwaway script cannot have. */
export function stepOf(command: SimpleCommand, root: string | undefined): Change | undefined {
  if (onlyLooks(command) || command.args.some((word) => word === '-' || word.includes('\n'))) return undefined;
  const subject = subjectOf(command);
  const flags = command.args.filter((word) => word.startsWith('-')).join(' ');
  if (CHECKS.test(`${subject} ${flags}`) && !rewritesFiles(command)) return undefined;
  const operand = command.args.find((word) => !word.startsWith('-'));
  const byPlace =
    subject === command.program && operand !== undefined && !rewritesFiles(command) && !/^\W*\d|\$/.test(operand);
  const value = byPlace ? `${subject} ${placeOf(relativeTo(root, operand))}` : subject;
  return { kind: 'step', value, text: showCommand(command, root) };
}

/** It formats or repairs files in place. */
export function rewritesFiles(command: SimpleCommand): boolean {
  const text = [command.program, ...command.args.filter((word) => !/[/\s]/.test(word))].join(' ');
  return !onlyLooks(command) && !/\bgit\b/.test(text) && REWRITES.test(text) && !REPORTS_ONLY.test(text);
}

/** The steps that a later call takes before the command that worked, and that the failed call did not take. */
export function leadIn({ failed, later, command, root }: Pair): Change[] {
  const commands = commandsOf(later);
  const earlier = new Set(commandsOf(failed).map(subjectOf));
  return commands
    .slice(0, command ? commands.indexOf(command) : 0)
    .flatMap((each) => (earlier.has(subjectOf(each)) ? [] : (stepOf(each, root) ?? [])));
}
