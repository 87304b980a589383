// Commands that an agent runs between a failure and the next attempt.
import { subjectOf, type SimpleCommand } from '../../calls/parse';
import { rememberFor } from '../../text/remember';
import { commandsOf, directoryOf, onlyLooks, showCommand } from './calls';
import { isFinding } from './cause';
import type { Pair } from './changes';
import type { Change } from './failure';
import { placeOf, relativeTo } from './masking';

const REWRITES = /fmt|format|\bfix\b|--write|autocorrect|Apply\b|^(?:black|isort)\b|\s-[wAa](?:\s|$)/;
const REPORTS_ONLY = /[-:]check\b(?!.*--(?:write|fix))|Check\b|--(?:diff|dry-run|verify-no-changes)|fmt -[ld](?! -w)/;
const CHECKS =
  /check(?!out)|(?:^| )(?:py)?tests?(?!:(?:prepare|setup))\b|spec\b|lint|\bvet\b|verify|--?(?:help|version|dry-run)|^curl/;
/** These record work or set it aside, which can only cure the failure of another such command. */
const VERSION_CONTROL = /^git (?:add|commit|push|stash|switch|checkout)/;

/** The commands of a call that may have cured a failure, up to the one that repeats it. */
export function stepsIn({ cause, later, command, root }: Pair): Change[] {
  const commands = commandsOf(later);
  const aboutHistory =
    cause.kind === 'other' && /^(?:git (?!commit)|gh )/.test(cause.command ? subjectOf(cause.command) : '');
  return commands.slice(0, command && commands.indexOf(command)).flatMap((each, at) => {
    if (VERSION_CONTROL.test(subjectOf(each)) && !aboutHistory) return [];
    if (rewritesFiles(each) && !command && !isFinding(cause.kind) && cause.kind !== 'other') return [];
    const [step, source] = [stepOf(each, root), commands[at - 1]];
    if (!step) return [];
    if (each.program === 'xargs' && source) {
      const value = each.args.find((word) => /^[a-z]/.test(word)) ?? step.value;
      return { ...step, value, text: `${showCommand(source, root)} | ${step.text}` };
    }
    const directory = directoryOf(later, each, root);
    const elsewhere = each.directory !== undefined && directory !== '.' && each.directory !== cause.command?.directory;
    return elsewhere && !/^[/~$]/.test(directory) ? { ...step, text: `(cd ${directory} && ${step.text})` } : step;
  });
}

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
export const rewritesFiles = rememberFor((command: SimpleCommand): boolean => {
  const text = [command.program, ...command.args.filter((word) => !/[/\s]/.test(word))].join(' ');
  return !onlyLooks(command) && !/\bgit\b/.test(text) && REWRITES.test(text) && !REPORTS_ONLY.test(text);
});

/** The steps that a later call takes before the command that worked, and that the failed call did not take. */
export function leadIn(pair: Pair): Change[] {
  const earlier = commandsOf(pair.failed).flatMap((each) => stepOf(each, pair.root)?.value ?? []);
  return pair.command ? stepsIn(pair).filter((step) => !earlier.includes(step.value)) : [];
}
