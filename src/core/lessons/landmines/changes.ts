// The differences between a call that failed and one that worked.
import { groupBy } from '../../text/collections';
import { clip } from '../../text/format';
import { subjectOf, type SimpleCommand } from '../../calls/parse';
import { directoryOf, onlyLooks, settingsOf, showCall, spellVariable } from './calls';
import type { Call } from './cause';
import type { Blamed } from './diagnose';
import type { Change } from './failure';
import { isRunAsModule, isWidened, prefixBefore } from './intent';
import { relativeTo, segmentsOf } from './masking';

export interface Pair {
  failed: Call;
  cause: Blamed;
  later: Call;
  /** The command of the later call that repeats the failed one. */
  command: SimpleCommand | undefined;
  root: string | undefined;
}

/** A new message or script is a rewording, which no two conversations share. */
const TAKES_PROSE = /^-(?:a?m|[ce]|-message|-title|-body)$/;

export function changesBetween(pair: Pair): Change[] {
  const { failed, cause, later, command } = pair;
  const settings = settingChanges(pair);
  if (cause.kind === 'directory')
    return later.input === failed.input && later.cwd === failed.cwd ? [] : [{ kind: 'anchor', value: '' }];
  if (cause.kind === 'edit') return textChanges(failed.args?.old, later.args?.old);
  if (cause.kind === 'shell' && cause.noun === 'variable') {
    const renamed = later.input.match(/\b\w+(?=\s?=| in )/g)?.find((name) => !failed.input.includes(name));
    return [{ kind: 'replace', value: 'another name', text: renamed }];
  }
  if (cause.command && command) return [...settings, ...commandChanges(pair, cause.command, command)];
  const [before = failed.input, after = later.input] = [failed.paths[0], later.paths[0]];
  const retargeted = before !== after && ['path', 'folder', 'usage'].includes(cause.kind) && failed.action !== 'other';
  return retargeted ? replacement(before, after) : settings;
}

/** The edits that came before a success, those of the file that the error names first, with the lines written for a lint rule. */
export function editOf({ kind, line }: Blamed, edits: readonly Call[]): Change[] {
  const isNamed = ({ paths: [path] }: Call): number => Number(line.includes(segmentsOf(path ?? '').at(-1) ?? '\n'));
  const byFile = groupBy(
    edits.toSorted((left, right) => isNamed(right) - isNamed(left)),
    (edit) => edit.paths[0] ?? '',
  );
  return [...byFile].slice(0, 3).map(([value, same]) => {
    const added = kind === 'rule' ? same.filter(isNamed).flatMap(addedLines).slice(0, 4) : [];
    return { kind: 'edit', value, text: added.join('\n') || undefined };
  });
}

function addedLines({ args }: Call): string[] {
  const lines = args?.new?.split('\n').map((line) => line.trim()) ?? [];
  return lines.filter((line) => line.length < 120 && !line.endsWith('…') && !args?.old?.includes(line));
}

/** The new wording of a message, query or script, or of the line itself when the shell could not read it. */
export function rewordingOf({ failed, cause, later, command, root }: Pair): Change | undefined {
  if (failed.input === later.input && failed.args?.old === later.args?.old) return undefined;
  if (cause.kind === 'shell' || !command) return { kind: 'reword', value: '', text: showCall(later, undefined, root) };
  const fresh = command.args.find((word) => !cause.command?.args.includes(word));
  const opening = fresh?.split('\n').find((line) => !line.includes('<<') && line.trim() !== '');
  return opening === undefined ? undefined : { kind: 'reword', value: '', text: clip(opening, 100) };
}

function commandChanges({ failed, cause, later, root }: Pair, before: SimpleCommand, after: SimpleCommand): Change[] {
  const changes: Change[] = [];
  const [dropped, added] = [prefixBefore(before, after), prefixBefore(after, before)];
  const launcher = (command: SimpleCommand): string => [...command.wrappers, command.words[0]].join(' ');
  const [oldWrappers, newWrappers] = [before.wrappers.join(' '), after.wrappers.join(' ')];
  const [gone, come] = [wrappersOnlyIn(before, after), wrappersOnlyIn(after, before)];
  if (isRunAsModule(before, after)) return [{ kind: 'wrap', value: come }];
  if (dropped) changes.push({ kind: 'unwrap', value: dropped });
  else if (added) changes.push({ kind: 'wrap', value: [...after.wrappers, added].join(' ') });
  else if (unversioned(before) !== unversioned(after) && oldWrappers !== newWrappers)
    changes.push({ kind: 'program', from: launcher(before), value: launcher(after) });
  else if (come && come.startsWith(gone)) changes.push({ kind: 'wrap', value: come });
  else if (gone && !come) changes.push({ kind: 'unwrap', value: gone.replace(/ \d+\w?$/, '') });
  else if (launcher(before) !== launcher(after) && !(onlyLooks(before) && cause.kind === 'path')) {
    const [from, value] =
      oldWrappers === newWrappers ? [before.words[0] ?? '', after.words[0] ?? ''] : [oldWrappers, newWrappers];
    changes.push({ kind: 'program', from: relativeTo(root, from), value: relativeTo(root, value) });
  } else if (before.args.includes('run') !== after.args.includes('run')) {
    changes.push({ kind: 'program', from: subjectOf(before), value: subjectOf(after) });
  }

  for (const variable of after.variables.filter((each) => !before.variables.includes(each))) {
    changes.push({
      kind: 'variable',
      value: variable.split('=')[0] ?? '',
      text: clip(relativeTo(root, spellVariable(after, variable)), 100),
    });
  }
  const directory = directoryOf(later, after, root);
  // Agents do not always record where their shell has wandered, so a `cd` that was not there before counts too.
  const entered = after.directory !== undefined && before.directory === undefined && cause.kind !== 'code';
  if (entered || directory !== directoryOf(failed, before, root)) changes.push({ kind: 'directory', value: directory });
  if (dropped || added) return changes;
  if (after.words.some((word, at) => at > 0 && isQuotedNow(word, after.args[at - 1], before))) {
    changes.push({ kind: 'quote', value: '' });
  }
  return [...changes, ...argumentChanges(cause, before, after, root)];
}

/** `python3` and `python` are one program once a wrapper chooses the version. */
function unversioned({ program }: SimpleCommand): string {
  return program.replace(/[\d.]+$/, '');
}

function wrappersOnlyIn(command: SimpleCommand, other: SimpleCommand): string {
  return command.wrappers.filter((wrapper) => !other.wrappers.includes(wrapper)).join(' ');
}

/** Options that both commands give, with another value now, where the error speaks of the option or the old value. */
function valueChanges(line: string, before: SimpleCommand, after: SimpleCommand): Change[] {
  return after.args.flatMap((option, at): Change[] => {
    const known = option.startsWith('-') && !TAKES_PROSE.test(option) ? before.args.indexOf(option) : -1;
    const [old = '-', value = '-'] = known < 0 ? [] : [before.args[known + 1], after.args[at + 1]];
    if (old === value || [old, value].some((word) => word.length > 70 || /^-|\n/.test(word))) return [];
    const lost = old.split(/[,=:]/).filter((part) => part.length > 2 && !value.includes(part));
    return [...lost, ...(option.length > 5 ? [option.slice(2)] : [])].some((part) => line.includes(part))
      ? [{ kind: 'value', value: `${option} ${after.words[at + 2]}` }]
      : [];
  });
}

function isQuotedNow(typed: string, value: string | undefined, before: SimpleCommand): boolean {
  return value !== undefined && typed !== value && /[*?[({!&$]/.test(value) && before.words.includes(value);
}

function argumentChanges(
  { kind, name, noun, line }: Blamed,
  before: SimpleCommand,
  after: SimpleCommand,
  root?: string,
): Change[] {
  const only = (command: SimpleCommand, other: SimpleCommand): string[] =>
    command.args
      .filter((word) => !other.args.includes(word) && word.length < 120 && !/\s/.test(word))
      .map((word) => relativeTo(root, word));
  const [gone, come] = [only(before, after), only(after, before)];
  const blamed = gone.find((word) => isBlamed(word, name, line));
  if (noun === 'operand' && blamed !== undefined) return [{ kind: 'single', value: '' }];
  if (blamed !== undefined && name && /^(?:field|column|property|attribute)$/.test(noun ?? '')) {
    return [{ kind: 'drop', value: name }];
  }
  const values = kind === 'other' ? valueChanges(line, before, after) : [];
  if (values.length > 0) return values;
  // A value that went together with its option was not the change by itself.
  const withOption = !name && /^-/.test(gone[gone.indexOf(blamed ?? '') - 1] ?? '');
  if (blamed !== undefined && kind !== 'code' && !come.includes('') && !withOption) {
    const isOption = blamed.startsWith('-');
    const alike = come.filter((word) => word !== '' && word.startsWith('-') === isOption);
    const successor =
      alike.find((word) => segmentsOf(word).at(-1) === segmentsOf(blamed).at(-1)) ??
      (name ? alike[0] : alike.find((word) => standsFor(word, after, blamed, before)));
    return successor
      ? replacement(blamed, successor)
      : [{ kind: 'drop', value: name ?? (line.includes(blamed) ? blamed : blamed.split('/', 2).join('/')) }];
  }
  const option = (word: string): boolean =>
    word === '' || (/^--$|^--?[A-Za-z]|^\w+=/.test(word) && !onlyChangesOutput(word, before));
  const add = (word: string): Change => {
    const at = after.args.indexOf(word) + 1;
    const [next, typed = ''] = [after.args[at], after.words[at + 1]];
    const valued = next && come.includes(relativeTo(root, next)) && !next.startsWith('-');
    const text = word === '' ? "''" : valued ? `${word} ${relativeTo(root, typed)}` : word;
    return { kind: 'add', from: after.program, value: word.split('=')[0] || "''", text };
  };
  // Changing the options of a failing test mostly narrows it down, which cures nothing.
  if (kind === 'code') return isWidened(before, after) ? [{ kind: 'widen', value: '', from: after.program }] : [];
  return [
    ...come.filter(option).slice(0, 3).map(add),
    ...gone
      .filter(option)
      .slice(0, 2)
      .map((value): Change => ({ kind: 'drop', value })),
  ];
}

/** Whether an error is about an argument. A short word must stand in it whole, or it would be found in anything. */
function isBlamed(word: string, name: string | undefined, line: string): boolean {
  if (name) return word.includes(name) || (name.length === 2 && word.startsWith('-'));
  if (word.length > 3) return line.includes(word.split('/', 2).join('/'));
  return word.length === 3 && line.split(/[^\w-]+/).includes(word);
}

/** `-s` is such an option to a test runner or a download, and can mean anything elsewhere. */
function onlyChangesOutput(option: string, command: SimpleCommand): boolean {
  if (option === '-s') return /test|spec|curl/.test(command.text);
  return /^-[vqxs]+$|^--(?:verbose|quiet)/.test(option);
}

/** Whether a new word takes the place of an old one: after the same option, or between the same neighbours. */
function standsFor(word: string, after: SimpleCommand, old: string, before: SimpleCommand): boolean {
  const [now, then] = [after.args.indexOf(word), before.args.indexOf(old)];
  const lead = before.args[then - 1];
  return lead === after.args[now - 1] && (/^-/.test(lead ?? '') || before.args[then + 1] === after.args[now + 1]);
}

/** One word for another. For paths that end alike, also the folders that differ, which other guesses may share. */
function replacement(before: string, after: string): Change[] {
  const [from, to] = [segmentsOf(before), segmentsOf(after)];
  const exact: Change = { kind: 'replace', ...differingPart(before, after) };
  if (from.at(-1) !== to.at(-1)) return [exact];
  while (from.length > 1 && to.length > 1 && from.at(-1) === to.at(-1)) [from, to].forEach((each) => each.pop());
  if (from.at(-1) === segmentsOf(before).at(-1) && from.at(-1) === to.at(-1)) [from, to].forEach((each) => each.pop());
  return [exact, { kind: 'move', from: from.join('/'), value: to.join('/') }];
}

/** The one end of a range such as `main...HEAD` that changed, or an option's name when its value stayed. Else the whole words. */
function differingPart(before: string, after: string): Pick<Change, 'from' | 'value'> {
  const [olds = [], news = []] = [before, after].map((word) => word.split(/(?<=\w)(?:\.{2,3}|=)(?=\w)/));
  const [at, ...others] = [...olds.keys()].filter((index) => olds[index] !== news[index]);
  const isAlone = at !== undefined && others.length === 0 && olds.length === news.length;
  if (!isAlone || (before.startsWith('-') && at > 0)) return { from: before, value: after };
  return { from: olds[at], value: news[at] ?? after };
}

function settingChanges({ failed, cause, later }: Pair): Change[] {
  return settingsOf(later)
    .filter(
      ([name, value]) =>
        failed.args?.[name] !== value &&
        (failed.action !== 'other' || cause.line.includes(name) || failed.args?.[name] === undefined),
    )
    .filter(([name]) => !/timeout|background/.test(name) || cause.kind === 'timeout' || cause.kind === 'blocked')
    .slice(0, 3)
    .map(([name, value]) =>
      /sandbox|escalat/i.test(name)
        ? { kind: 'escalate', value: '', text: clip(`${name}: ${value}`, 80) }
        : { kind: 'setting', value: name, text: clip(`${name}: ${value}`, 80) },
    );
}

/** Why the text of one edit was found when that of another was not. */
function textChanges(before = '', after = ''): Change[] {
  const plain = (text: string): string => text.replace(/[^ -~\n\t]|["'-]|\\u[\da-f]{4}/gi, '');
  if (before !== after && plain(before) === plain(after)) {
    return [{ kind: 'characters', value: (before + after).includes('\r') ? 'line endings' : 'characters' }];
  }
  // The last line may have been clipped.
  const lines = (text: string): string[] => text.split('\n').filter((line) => line.trim().length > 3);
  const [tried, found] = [lines(before), lines(after)];
  const shifted = found.filter((line) => !tried.includes(line) && tried.some((each) => each.trim() === line.trim()));
  if (shifted.length === 0) return [];
  return [{ kind: 'indentation', value: (before + after).includes('\t') ? 'tabs' : 'spaces' }];
}
