import { rememberFor } from '../base';
import { onlyLooks } from './call';
import { subjectOf, type SimpleCommand } from './parse';

/** What a command is for, told from the words that tools of every ecosystem use for it. The first that fits counts. */
const PURPOSES = [
  [/^git (?:add|commit)/, 'commit'],
  [/^git push/, 'push'],
  [/^git tag/, 'tag'],
  [/ [pm]r create/, 'open a pull request'],
  [/makemigrations|migrat\w+ (?:add|new|generate)|(?:generate|g) migration|\brevision\b/, 'create a migration'],
  [/migrat|alembic upgrade/, 'migrate'],
  [/type-?check|\btsc\b|mypy|pyright/, 'type-check'],
  [/fmt|format|prettier|\bblack\b|spotless/, 'format'],
  [/lint|clippy|rubocop|\bruff\b|biome|flake8|checkstyle|staticcheck/, 'lint'],
  // A project that runs `go vet` often has a linter too, for which this must not pass.
  [/\bvet\b/, 'vet'],
  [/test|spec\b|\bjest\b|mocha|phpunit|\btox\b|\bverify\b/, 'test'],
  [/generate|\bgen\b|codegen|protoc/, 'generate code'],
  [/build|compile|assemble|\bpackage\b/, 'build'],
  [/ (?:get|add|update|upgrade|require|tidy|lock)$/, 'update dependencies'],
  [/ (?:install|sync|ci|i)$/, 'install dependencies'],
  [/compose up$/, 'start services'],
  [/deploy/, 'deploy'],
  [/publish|release/, 'release'],
] as const;
export type Purpose = (typeof PURPOSES)[number][1];

const REWRITES = /fmt|format|\bfix\b|--write|autocorrect|Apply\b|^(?:black|isort)\b|\s-[wAa](?:\s|$)/;
const REPORTS_ONLY = /[-:]check\b(?!.*--(?:write|fix))|Check\b|--(?:diff|dry-run|verify-no-changes)|fmt -[ld](?! -w)/;
const CHECKS =
  /check(?!out)|(?:^| )\w*tests?(?!:(?:prepare|setup))\b|spec\b|jest|tsc|lint|clippy|\bvet\b|verify|validate|--?(?:help|version|dry-run)|^curl/;

/** What a command is for, given its program and subcommands. */
export function purposeOf(subject: string): Purpose | undefined {
  return PURPOSES.find(([pattern]) => pattern.test(subject.toLowerCase()))?.[1];
}

/** It formats or repairs files in place. */
export const rewritesFiles = rememberFor((command: SimpleCommand): boolean => {
  const text = [command.program, ...command.args.filter((word) => !/[/\s]/.test(word))].join(' ');
  return !onlyLooks(command) && !/\b(?:git|gh)\b/.test(text) && REWRITES.test(text) && !REPORTS_ONLY.test(text);
});

/** It runs a script that was written on the spot. */
export function isThrowaway({ program, args }: SimpleCommand): boolean {
  return /^(?:python[\d.]*|py|node|ruby|perl|bun)$/.test(program) && /^(?:-[cep]?)?$/.test(args[0] ?? '');
}

/** It leaves something behind that a later command may need, which a look, a check or a throwaway script does not. */
export function prepares(command: SimpleCommand): boolean {
  if (onlyLooks(command) || isThrowaway(command)) return false;
  const options = command.args.filter((word) => word.startsWith('-'));
  return rewritesFiles(command) || !CHECKS.test([subjectOf(command), ...options].join(' '));
}

/** Checking, installing, committing and pushing end every kind of work, so they say nothing of which kind it was. */
export function isRoutineCommand(subject: string): boolean {
  const routine = /^(?:format|lint|vet|type-check|build|test|commit|push|install dependencies)$/;
  return routine.test(purposeOf(subject) ?? '') || /^(?!gh ).* check$/.test(subject);
}
