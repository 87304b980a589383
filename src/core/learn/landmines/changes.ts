// The differences between a call that failed and another go at the same job.
import { truncate } from '../../base';
import {
  baseOf,
  directoryOf,
  holdsWord,
  isInProject,
  isViewer,
  kindNamed,
  onlyLooks,
  relativeTo,
  segmentsOf,
  settingsOf,
  showCall,
  subjectOf,
  type Call,
  type Cause,
  type SimpleCommand,
} from '../../calls';
import type { Change } from './failure';
import { isRespelled, prefixBefore, selects, targetsOf, type Retry } from './job';

export interface Pair extends Retry {
  failed: Call;
  cause: Cause;
  later: Call;
  root: string | undefined;
}

/** These change what is printed, and not what happens. */
const ABOUT_OUTPUT = /^-[vqx]+$|^--(?:verbose|quiet|silent|no-?capture|no-color|color|reporter|tb|jq|no-fail-fast)$/;
const TOKEN = /[\w@-]+(?:\.[\w@-]+)*/g;

export function changesBetween(pair: Pair): Change[] {
  const { failed, cause, later, command, same, root } = pair;
  if (failed.action === 'edit') return textChanges(failed.args?.old, later.args?.old);
  if (!command) {
    const [before = failed.input, after = later.input] = [failed.paths[0], later.paths[0]];
    return before !== after && /^(?:path|usage)$/.test(cause.kind) ? replacement(before, after) : settingChanges(pair);
  }
  const changes = settingChanges(pair);
  // The parser looks through `bash -c`, so the commands are the same.
  const [was, shell] = [failed, later].map(({ input }) => /^\S*\b(?:ba|z)?sh -l?c(?= )/.exec(input)?.[0]);
  if (shell && !was) changes.push({ kind: 'wrap', value: shell });
  const directory = directoryOf(later, command, root);
  // Agents do not always record where their shell has wandered, so a `cd` that was not there before counts too.
  const entered = command.directory !== undefined && cause.command?.directory === undefined && cause.kind !== 'code';
  if (
    cause.command &&
    isInProject(directory) &&
    !directory.includes('worktrees') &&
    (entered || directory !== directoryOf(failed, cause.command, root))
  )
    changes.push({ kind: 'directory', value: directory });
  if (!same || !cause.command) {
    const options = isViewer(command.program) ? command.words.slice(1, 2).filter((word) => /^-\w/.test(word)) : [];
    const value = [subjectOf(command), ...options].join(' ');
    const text = isViewer(command.program) ? value : showCall(later, command, root).replace(/(?: -\S+)? "…"/g, '');
    // A program that the error asks for, with subcommands of its own for the usual tools.
    const isAsked = /^(?:read|cat|grep|find|ls)$/.test(command.args[0] ?? '') && holdsWord(cause.line, command.program);
    return [
      ...(isAsked && cause.kind === 'blocked' ? [{ kind: 'wrap', value: command.program } as const] : []),
      { kind: 'instead', value, text },
      ...changes,
    ];
  }
  const inner = (one: SimpleCommand, other: SimpleCommand): SimpleCommand => {
    const skipped = prefixBefore(one, other) ? one.args.indexOf(other.program) + 1 : 0;
    return { ...one, args: one.args.slice(skipped), words: one.words.slice(skipped) };
  };
  const [before, after] = [inner(cause.command, command), inner(command, cause.command)];
  const launch = launchChanges(cause.command, command, root);
  // Agents ask to leave the sandbox for good measure. Where nothing was denied, the other change is the cure.
  const needed =
    launch.length === 0 || /denied|network/.test(cause.kind)
      ? changes
      : changes.filter(({ kind }) => kind !== 'escalate');
  return [...launch, ...needed, ...argumentChanges(cause, before, after, root)];
}

/** The new wording of a message, query or script. */
export function rewordingOf({ cause, command }: Pair): Change | undefined {
  const fresh = command?.args.find((word) => !cause.command?.args.includes(word));
  const opening = fresh?.split('\n').find((line) => !line.includes('<<') && line.trim() !== '');
  return opening === undefined ? undefined : { kind: 'reword', value: '', text: truncate(opening, 100) };
}

function launchChanges(before: SimpleCommand, after: SimpleCommand, root: string | undefined): Change[] {
  const changes: Change[] = [];
  const wrappersOnlyIn = (one: SimpleCommand, other: SimpleCommand): string =>
    prefixBefore(one, other) ?? one.wrappers.filter((each) => !other.wrappers.includes(each)).join(' ');
  const launcherOf = ({ wrappers, words }: SimpleCommand): string =>
    relativeTo(root, wrappers[0]?.split(' ')[0] ?? words[0] ?? '');
  // `python -m` only spells the program another way.
  const [gone, come] = [
    wrappersOnlyIn(before, after).replace(/^python\S* -m$/, ''),
    relativeTo(root, wrappersOnlyIn(after, before)),
  ];
  const [from = '', value = ''] = [before, after].map(({ words }) => relativeTo(root, words[0] ?? ''));
  const folder = /^.*[\\/](?:\.?bin|Scripts)[\\/]/.exec(launcherOf(after))?.[0];
  if (isRespelled(before, after))
    changes.push({
      kind: 'program',
      from,
      value: before.program.includes('-') ? before.program.replace('-', ' ') : value.replace(/^\.\/(?=.*\/)/, ''),
    });
  else if (folder && !launcherOf(before).startsWith(folder) && !onlyLooks(before))
    changes.push({ kind: 'environment', value: folder });
  else if (come && gone && !come.startsWith(gone.replace(/ -.*/, '')))
    changes.push({ kind: 'program', from: gone.replace(/ -\S+ \S+/, ''), value: come });
  else if (come) {
    const text = come.replace(/ \d+\w?$/, ' <seconds>');
    changes.push({ kind: 'wrap', value: text.replace(/ --with .*/, ''), text });
  } else if (gone && (from === value || prefixBefore(before, after)))
    changes.push({ kind: 'unwrap', value: gone.split(' ')[0] ?? '', text: gone.replace(/ \d+\w?$/, '') });
  else if (from !== value && !(onlyLooks(before) && before.program !== after.program))
    changes.push({ kind: 'program', from, value });
  else if (before.args.includes('run') !== after.args.includes('run') && subjectOf(before) !== subjectOf(after))
    changes.push({ kind: 'program', from: subjectOf(before), value: subjectOf(after) });
  for (const variable of after.variables.filter((each) => !before.variables.includes(each))) {
    const text = truncate(relativeTo(root, after.powershell ? `$env:${variable}` : variable), 100);
    changes.push({ kind: 'variable', value: variable.split('=')[0] ?? '', text });
  }
  return changes;
}

function argumentChanges(cause: Cause, before: SimpleCommand, after: SimpleCommand, root?: string): Change[] {
  const { kind, name = '', noun, line } = cause;
  const [was, is] = [optionsOf(before, name), optionsOf(after, name)];
  const isHung = kind === 'timeout' && noun !== undefined;
  const added = [...is].filter(
    ([option]) =>
      !was.has(option) && option !== '--' && !selects(after, option) && (isHung || !ABOUT_OUTPUT.test(option)),
  );
  // What follows `--` is meant for another program, and needs it.
  const passedOn = (option: string): string =>
    is.has('--') && after.args.indexOf('--') < after.args.findIndex((word) => word.startsWith(option)) ? '-- ' : '';
  const dropped = [...was.keys()].filter(
    (option) => !is.has(option) && !ABOUT_OUTPUT.test(option) && (option === name || !selects(before, option)),
  );
  const isQuotedNow = (word: string, at: number): boolean =>
    word !== after.words[at + 1] && /[*?[({!&$ ]/.test(word) && before.words.includes(word);
  if (after.args.some(isQuotedNow)) return [{ kind: 'quote', value: '' }];
  if (kind === 'path') {
    const found = after.args.find(
      (word) =>
        !before.args.includes(word) &&
        !word.startsWith('-') &&
        baseOf(word).startsWith(baseOf(name).slice(0, 4)) &&
        after.program !== 'find',
    );
    return found && before.args.some((word) => word.includes(baseOf(name)))
      ? replacement(name, relativeTo(root, found))
      : [];
  }
  if (noun === 'operand') {
    if (is.has('--') && !was.has('--')) return [{ kind: 'add', value: '--' }];
    return [{ kind: 'single', value: '' }];
  }
  if (dropped.includes(name)) {
    const [[successor] = [], ...more] = added;
    const drop: Change = { kind: 'drop', value: name };
    return successor && more.length === 0 ? [{ kind: 'replace', from: name, value: successor }, drop] : [drop];
  }
  // The error names an option, and its value is another now.
  const [option, value] =
    [...is].find(
      ([each, now]) =>
        each.length > 5 &&
        holdsWord(line, each.replace(/^-+/, '')) &&
        /^.{1,80}$/.test(now) &&
        (was.get(each) || now) !== now,
    ) ?? [];
  if (option && value?.includes(' '))
    return [{ kind: 'value', value: `${option} ${after.words[after.args.indexOf(value) + 1]}` }];
  const swapped =
    kindNamed(kind).fault === 'source'
      ? undefined
      : (swappedAddress(line, before, after) ?? swappedWord(line, before, after));
  if (swapped) return [swapped];
  if (/\b40[45]\b/.test(line) && targetsOf(before).join() !== targetsOf(after).join())
    return [{ kind: 'reword', value: '' }];
  const isWidened = targetsOf(before).some((word) => word.includes('.')) && targetsOf(after).length === 0;
  const valueOf = (option: string, value: string): string | undefined =>
    /^\S{1,60}$/.test(value) && (!before.args.includes(value) || after.args.includes(`${option}=${value}`))
      ? value
      : undefined;
  const spelled = (option: string, value = ''): string => {
    const typed = after.words.find((word) => word.startsWith(`${option}=`));
    return relativeTo(root, typed ?? `${option} ${after.words[after.args.indexOf(value) + 1]}`);
  };
  return [
    ...added.slice(0, 3).map(([option, value]): Change => {
      return {
        kind: 'add',
        value: option,
        text: passedOn(option) + (valueOf(option, value) ? spelled(option, value) : option),
      };
    }),
    ...dropped.slice(0, 2).map((value): Change => ({ kind: 'drop', value })),
    ...[...is]
      .filter(
        ([option, value]) =>
          /^\D\S*$/.test(value) &&
          (!selects(after, option) || (kind === 'nothing' && !noun)) &&
          (was.get(option) || value) !== value,
      )
      .map(([option, value]): Change => ({ kind: 'value', value: spelled(option, value) })),
    ...(isWidened && before.program !== 'git' ? [{ kind: 'widen', value: '' } as const] : []),
  ];
}

/** Each option with the word that may be its value. A viewer's `-rP` is `-r` and `-P`, and an empty argument is an option. */
function optionsOf({ program, args }: SimpleCommand, rejected: string): Map<string, string> {
  return new Map(
    args.flatMap((word, at): [string, string][] => {
      if (word === '') return [["''", '']];
      if (isViewer(program) && /^-[A-Za-z]{2,4}$/.test(word) && program !== 'find' && word !== rejected)
        return [...word.slice(1)].map((letter) => [`-${letter}`, '']);
      const [, option, value] = /^(--?[A-Za-z][\w.:-]*|--$)(?:=(.*))?$/s.exec(word) ?? [];
      const next = args[at + 1] ?? '';
      return option ? [[option, value ?? (option === '--' || next.startsWith('-') ? '' : next)]] : [];
    }),
  );
}

/** Another address after one that was not found, unless it only lists more. Its numbers are those of one occasion. */
function swappedAddress(line: string, before: SimpleCommand, after: SimpleCommand): Change | undefined {
  const [from, value] = [before, after].map(({ args }) =>
    args.find((word) => /^[\w/][\w:.-]*\/\S+$/.test(word))?.replace(/\/\d+\b/g, '/<id>'),
  );
  return /\b40[45]\b/.test(line) && from && value && !from.startsWith(value)
    ? { kind: 'replace', from, value }
    : undefined;
}

/** A word that the error names, and what stands in its place now: between the same neighbours, also inside a query. */
function swappedWord(line: string, before: SimpleCommand, after: SimpleCommand): Change | undefined {
  const [was = [], is = []] = [before, after].map(({ args }): string[] => args.join(' ').match(TOKEN) ?? []);
  const at = was.findIndex(
    (word) => /[a-z]{2}/i.test(word) && word.length > 2 && !is.includes(word) && holdsWord(line, word),
  );
  const from = was[at];
  if (
    from === undefined ||
    from.startsWith('-') ||
    before.args.some((word) => word.includes(' ') && line.includes(word))
  )
    return undefined;
  const value = is.find((word, now) => !was.includes(word) && !word.startsWith('-') && is[now - 1] === was[at - 1]);
  const whole = new RegExp(String.raw`[\w./-]*${from.replaceAll('.', '\\.')}[\w./-]*\w|$`).exec(line)?.[0] || from;
  if (!value)
    return /^-/.test(was[at - 1] ?? '') && !is.includes(was[at - 1] ?? '') ? undefined : { kind: 'drop', value: whole };
  const option = before.args[before.args.indexOf(from) - 1] ?? '';
  const text = /^--?\w/.test(option) ? `${option} ${value}` : whole.includes('..') ? value : whole.replace(from, value);
  return { kind: 'replace', from, value, text };
}

/** One path for another. For paths that end alike, also the folders that differ, which other guesses may share. */
function replacement(before: string, after: string): Change[] {
  const [from, to] = [segmentsOf(before), segmentsOf(after)];
  const exact: Change = { kind: 'replace', from: before, value: after };
  if (from.at(-1) !== to.at(-1)) return [exact];
  for (const each of [from, to]) each.pop();
  if (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) for (const each of [from, to]) each.pop();
  return [exact, { kind: 'move', from: from.join('/'), value: to.join('/') }];
}

function settingChanges({ failed, cause, later }: Pair): Change[] {
  const isNew = ([name, value]: [string, string]): boolean => {
    if (/timeout/.test(name)) return cause.kind === 'timeout' && Number(value) > (failed.durationMs ?? 0);
    if (/background/.test(name) && !/timeout|blocked/.test(cause.kind)) return false;
    return failed.args?.[name] === undefined || (failed.args[name] !== value && cause.line.includes(name));
  };
  return settingsOf(later)
    .filter(isNew)
    .slice(0, 3)
    .map(([name, value]) => {
      const text = truncate(`${name}: ${value}`, 80);
      return /sandbox|escalat/i.test(name)
        ? { kind: 'escalate', value: '', text }
        : { kind: 'setting', value: name, text };
    });
}

/** Why the text of one edit was found when that of another was not. */
function textChanges(before = '', after = ''): Change[] {
  const both = before + after;
  const plain = (text: string): string => text.replace(/[^ -~\n\t]|["'-]|\\u[\da-f]{4}/gi, '');
  if (before !== after && plain(before) === plain(after))
    return [{ kind: 'copy', value: both.includes('\r') ? 'line endings' : 'special characters' }];
  const lines = (text: string): string[] => text.split('\n').filter((line) => line.trim().length > 3);
  const tried = lines(before);
  const shifted = lines(after).some(
    (line) => !tried.includes(line) && tried.some((each) => each.trim() === line.trim()),
  );
  return [
    shifted
      ? { kind: 'copy', value: `leading ${both.includes('\t') ? 'tabs' : 'spaces'}` }
      : { kind: 'reword', value: '' },
  ];
}
