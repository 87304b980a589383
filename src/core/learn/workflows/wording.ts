import { inlineCode, unique } from '../../base';
import { purposeOf } from '../../calls';
import { fileOf, isHandover, showKey } from './steps';

export interface WordedCommand {
  key: string;
  command: string;
}

/** Such as "Format, test and commit". */
export function titleOf(steps: readonly WordedCommand[]): string {
  const title = list(unique(steps.map(({ key }) => describePurpose(key))));
  return title.charAt(0).toUpperCase() + title.slice(1);
}

/** One line that says when the procedure applies, and what to run. */
export function ruleOf(steps: readonly WordedCommand[]): string {
  const [first, ...rest] = steps.filter(({ key }) => !isHandover(key));
  if (!first) return `${titleOf(steps)}.`;
  const commit = steps.findIndex(({ key }) => key === 'git commit');
  const beforeCommit = commit > steps.indexOf(rest.at(-1) ?? first);
  const purpose = describePurpose(first.key);
  if (/^(?:update dependencies|create a migration)$/.test(purpose))
    return `To ${purpose}, ${actions([first, ...rest])}.`;
  const file = fileOf(first.key);
  // Not every commit has a line in the changelog, so the rule must not demand one.
  if (file && rest.length === 0) return `When a change calls for it, update ${inlineCode(file)} in the same commit.`;
  if (file) return `After changing ${inlineCode(file)}, ${actions(rest)}.`;
  if ([first, ...rest].every(({ key }) => isCheck(key))) {
    const commands = list([first, ...rest].map(({ command }) => inlineCode(command)));
    return `${beforeCommit ? 'Before committing' : 'To check a change'}, run ${commands}.`;
  }
  if (rest.length === 0)
    return `When a change calls for it, run ${inlineCode(first.command)} and commit the result with it.`;
  return `After ${inlineCode(first.command)}, ${actions(rest)}.`;
}

export function isCheck(key: string): boolean {
  return /^(?:format|lint|vet|type-check|build|test)$/.test(describePurpose(key));
}

export function isTest(key: string): boolean {
  return describePurpose(key) === 'test';
}

function describePurpose(key: string): string {
  const file = fileOf(key);
  if (file) return `update ${inlineCode(file)}`;
  // A script named in two words or more, such as `export_schema.py`, says what it does.
  const script = /([a-z]+(?:[_-][a-z]+)+)\.[a-z\d]+$/.exec(key)?.[1]?.replace(/[_-]/g, ' ');
  return purposeOf(key) ?? script ?? `run ${showKey(key)}`;
}

function actions(steps: readonly WordedCommand[]): string {
  const parts = steps.map(({ key, command }, index) => {
    if (fileOf(key)) return describePurpose(key);
    const previous = steps[index - 1];
    return previous && !fileOf(previous.key) ? inlineCode(command) : `run ${inlineCode(command)}`;
  });
  return parts.join(', then ');
}

function list(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}
