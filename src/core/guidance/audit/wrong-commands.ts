import { escapePattern, inlineCode, rememberFor, tally, unique } from '../../base';
import { parseCommand, purposeOf, shellCall, subjectOf, type SimpleCommand } from '../../calls';
import { matchesAttempt, type Lesson } from '../../learn';
import { RUNNERS } from '../../observe';
import { linesOf } from '../files/text';
import { codeIn, isShellLine, passagesOf, sentencesOf, wordsIn, type Passage } from '../instructions/passages';
import type { Survey, Surveyed } from '../instructions/survey';
import { isShunned } from './stances';
import type { Teaching } from './wrong-paths';

type Cure = NonNullable<Lesson['cure']>;

/** A command as a line of guidance gives it. */
interface Given {
  passage: Passage;
  line: number;
  text: string;
  command: SimpleCommand;
}

/** Causes that lie in the call, or in what it was started with. A linter's finding is not the fault of the line that runs it. */
const OF_THE_CALL = /^(?:usage|nothing|variable|program|module|timeout|other|code|dialect|service):/;
const OF_THE_SETUP = /^(?:variable|program|module):/;
/** After these cures the command is still the right one to give. */
const BESIDE_THE_CALL = /^(?:step|directory|edit|retry|expect|escalate|setting|reword|copy|obey|quote|single|widen)$/;
/** After this, a command runs in the project's environment. */
const ENTERS = /\bactivate\b|\b(?:poetry|pipenv|hatch|devbox) shell\b|\bnix[ -](?:develop|shell)\b/;
const PLACEHOLDER = /<[\w -]+>/g;
/** The shell would read a placeholder as a redirection. */
const ANY = '‹any›';

/** The lines that give a command in the way in which it keeps failing. */
export function wrongCommands(survey: Survey, lesson: Lesson): Teaching[] {
  const { trigger, cure, confidence } = lesson;
  const [cause = ''] = trigger?.causes ?? [];
  const isPlain = cause.startsWith('usage:') && Boolean(trigger?.attempts.length);
  if (!trigger || !OF_THE_CALL.test(cause) || BESIDE_THE_CALL.test(cure?.kind ?? '')) return [];
  if (!isPlain && (confidence !== 'sure' || !cure)) return [];
  const failed = failedCommandsOf(lesson);
  const subjects = unique(failed.map(subjectOf));
  const [shared, usual] = [sharedWordsOf(failed, 1), sharedWordsOf(failed, 0.5)];

  // Without its environment a program fails whatever it is given.
  const isSetup = OF_THE_SETUP.test(cause) && /^(?:wrap|environment)$/.test(cure?.kind ?? '');

  const fails = ({ text, command }: Given): boolean => {
    if (
      !subjects.some(
        (subject) =>
          subject === subjectOf(command) ||
          (isSetup && subject.split(' ')[0] === command.program && purposeOf(command.program)),
      )
    )
      return false;
    if (isSetup && (command.wrappers.length > 0 || command.words[0] !== command.program)) return false;
    const words = wordsOf(command);
    const has = (word: string): boolean => words.includes(word);
    if (cure && leavesOpen(text, cure)) return shared.some((word) => word.startsWith('--') && has(word));
    if (trigger.attempts.length > 0)
      return (isSetup || shared.every(has) || isRejected(cause, words)) && matchesAttempt(trigger, shellCall(text));
    // Nothing in a call foretells this failure, so the line must be the very call.
    if (OF_THE_SETUP.test(cause))
      return (isSetup || shared.every(has)) && (cure?.kind !== 'instead' || words.length === 0);
    return cure?.kind === 'add' && usual.every(has) && usual.some((word) => word.length > 2);
  };

  // Only a file that may give the command is parsed.
  const spellings = (isSetup ? failed.map(({ program }) => program) : subjects).map((each) =>
    escapePattern(each).replaceAll(' ', ' (?:.* )?'),
  );
  const calls = new RegExp(String.raw`\b(?:${spellings.join('|')})\b`);
  return [...survey.files, ...survey.companions()].flatMap((file) => {
    if (!calls.test(file.text)) return [];
    return commandsIn(file)
      .filter((given) => fails(given) && isToFollow(given) && !isShunned(file, given.line, given.text))
      .flatMap((given): Teaching[] => {
        const right = cure && corrected(survey, given, cure, lesson);
        if (cure && tellsOfCure(survey, file, given, cure, right)) return [];
        const { line, text } = given;
        const edit = right ? (content: string) => withCommand(content, given, right) : undefined;
        const how = cure && leavesOpen(text, cure) ? 'open' : isSetup ? 'setup' : 'call';
        return [{ file, line, wrong: text, right, how, edit }];
      });
  });
}

const commandsIn = rememberFor((file: Surveyed): Given[] => {
  const lines = linesOf(file.text);
  return passagesOf(file).flatMap((passage) => {
    if (passage.isExample || (passage.kind === 'code' && !isShellLine(passage))) return [];
    return lines.slice(passage.line, passage.lastLine + 1).flatMap((content, offset) =>
      (passage.kind === 'code' ? [content.replace(/^\s*\$ /, '')] : codeIn(content)).flatMap((code) =>
        parseCommand(code.replace(PLACEHOLDER, ANY)).flatMap((command) => {
          const pattern = escapePattern(command.text).replaceAll(ANY, PLACEHOLDER.source).replaceAll(' ', ' +');
          const [text] = new RegExp(pattern).exec(code) ?? [];
          // A command that goes on in the next line is not all here.
          return text && !code.endsWith('\\') ? { passage, line: passage.line + offset, text, command } : [];
        }),
      ),
    );
  });
});

/** A sentence that only tells what a command does gives nothing to follow. */
function isToFollow({ passage, text }: Given): boolean {
  const sentence = sentencesOf(passage.text).find((each) => each.includes(text)) ?? '';
  const before = wordsIn(sentence.slice(0, sentence.indexOf(text)));
  return /^(?:code|row)$/.test(passage.kind) || !/\b(?:the|an?|normal|default|usual|each|every) `?$/i.test(before);
}

function failedCommandsOf({ failing, title, evidence }: Lesson): SimpleCommand[] {
  const calls = evidence.flatMap(({ label, excerpt }) => (label === 'Failed' ? excerpt.replace(/\n[^]*/, '') : []));
  const all = [failing ?? '', ...calls].flatMap((call) => parseCommand(call).slice(0, 1));
  const named = codeIn(title).flatMap((code) => parseCommand(code.replace(PLACEHOLDER, ANY)).slice(0, 1));
  return [
    ...all,
    ...named
      .filter((command) => all.some(({ program }) => program === command.program))
      .map((command) => ({ ...command, text: '' })),
  ];
}

/** What that share of the failing calls has beyond its subject. */
function sharedWordsOf(failed: readonly SimpleCommand[], share: number): string[] {
  const calls = failed.filter(({ text }) => text !== '').map((command) => unique(wordsOf(command)));
  return tally(calls.flat()).flatMap(([word, times]) => (times >= share * calls.length ? word : []));
}

function wordsOf(command: SimpleCommand): string[] {
  const subject = subjectOf(command).split(' ');
  const words = command.args.map((word) => word.replace(/(?<=^-[\w-]+)=.*|^\.\/|\/(?:\.\.\.)?$/g, ''));
  return words.filter((word) => !subject.includes(word));
}

/** The program has no such option, whatever else the call has. */
function isRejected(cause: string, words: readonly string[]): boolean {
  const name = cause.replace(/.*:/, '');
  return name.startsWith('-') && words.includes(name);
}

/** The line has the option that cures the failure, and leaves its value to the reader. */
function leavesOpen(text: string, cure: Cure): RegExpExecArray | undefined {
  const [, option] = /^(-[\w-]+)[ =]\S+$/.exec(cure.text) ?? [];
  const isAdded = option && /^(?:add|value)$/.test(cure.kind);
  return (isAdded && new RegExp(`${option}[ =]${PLACEHOLDER.source}`).exec(text)) || undefined;
}

/** The smallest change to the command. Undefined when only a person can tell. */
function corrected(
  survey: Survey,
  { text, command }: Given,
  cure: Cure,
  { failing, working }: Lesson,
): string | undefined {
  const { kind, text: typed, from = '' } = cure;
  const open = leavesOpen(text, cure);
  if (open) return text.replace(open[0], () => typed);
  const word = (literal: string, more = ''): RegExp =>
    new RegExp(String.raw`(?<!\S)${escapePattern(literal)}${more}(?!\S)`);
  const put = (literal: string, instead: string, more?: string): string =>
    text.replace(word(literal, more), () => instead);
  const subject = subjectOf(command);
  const [option = ''] = typed.split(/[ =]/);
  const next = word(typed, String.raw` (\w\S*)`).exec(failing ?? '')?.[1];
  const changes: Record<string, () => string> = {
    add: () =>
      option === '--' || !word(subject).test(text) ? `${text} ${typed}` : put(subject, `${subject} ${typed}`),
    drop: () =>
      put(typed, '', next && working && !working.includes(next) ? String.raw`[ =]\S+` : String.raw`(?:=\S+)?`),
    value: () => put(option, typed, String.raw`[ =]\S+`),
    replace: () => put(from, typed),
    program: () => put(from || command.program, typed),
    environment: () => put(command.program, `${typed.replace(/\/?$/, '/')}${command.program}`),
    wrap: () => put(command.words[0] ?? '', `${typed} ${command.words[0]}`),
    variable: () => `${typed} ${text}`,
    unwrap: () => put(typed, ''),
    instead: () =>
      text === subject ? (wrappersLike(survey, typed).find(([, wrapped]) => wrapped === text)?.[0] ?? typed) : text,
  };
  const right = changes[kind]?.().replace(/ {2,}/g, ' ').trim();
  return right === text || /<\w+>/.test(typed) ? undefined : right;
}

/** The scripts that start their commands as the cure's script does, each with the command that it wraps. */
function wrappersLike({ tree }: Survey, cure: string): [call: string, wrapped: string][] {
  const scripts = RUNNERS.script.read(tree.read('package.json') ?? '', 'package.json')?.tasks ?? {};
  const [wrapper] = /^.* -- /.exec(scripts[cure.replace(/.* /, '')] ?? '') ?? [];
  return Object.entries(scripts).flatMap(([name, body]): [string, string][] =>
    wrapper && body.startsWith(wrapper) ? [[`${cure.replace(/ .*/, '')} run ${name}`, body.slice(wrapper.length)]] : [],
  );
}

/** A page that gives the cure beside the command has told its reader both. */
function tellsOfCure(
  survey: Survey,
  file: Surveyed,
  given: Given,
  { kind, text: typed }: Cure,
  right = typed,
): boolean {
  if (/^(?:drop|unwrap)$/.test(kind)) return false;
  const section = given.passage.headings.join();
  const near = passagesOf(file).filter((each) =>
    kind === 'instead' ? true : kind === 'replace' ? each === given.passage : each.headings.join() === section,
  );
  if (/^(?:wrap|environment)$/.test(kind) && near.some(({ text }) => ENTERS.test(text))) return true;
  const plain = (text: string): string => text.replaceAll('=', ' ');
  const cures =
    kind === 'replace'
      ? [inlineCode(typed), right]
      : [typed, right, ...wrappersLike(survey, typed).map(([call]) => call)];
  return near.some(({ text }) => cures.some((each) => plain(text).includes(plain(each))));
}

/** The line with the command replaced where it stands as code. */
function withCommand(content: string, { passage, text }: Given, right: string): string {
  const place = new RegExp(String.raw`(?<![\w/.-])${escapePattern(text)}(?![\w:/-])`);
  const replaced = (code: string): string => code.replace(place, () => right);
  return passage.kind === 'code'
    ? alignedLike(content, replaced(content))
    : content.replace(/`[^`]+`/g, (span) => (span.includes(right) && right.includes(text) ? span : replaced(span)));
}

/** A comment after the command stays in its column. */
function alignedLike(before: string, after: string): string {
  const [column, now] = [before, after].map((line) => line.search(/(?<= {2})#/)) as [number, number];
  return column < 0 || now < 0 ? after : `${after.slice(0, now).trimEnd()} `.padEnd(column) + after.slice(now);
}
