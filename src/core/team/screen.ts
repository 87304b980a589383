// Takes out of a command or a line of output what must not leave the machine.
import { escapePattern, fromHome, namesHome, oneLine } from '../base';
import { placeholdersFor, withPlaceholders } from '../calls';
import { holdsSecret } from '../learn';
import { maskSecrets } from '../store';

/** So many words in a row that a person also typed are taken for their prompt. */
const QUOTED_WORDS = 5;
/** Where words are not spaced, each character counts as one. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

const SEGMENT = String.raw`(?:[\\/]+(?:[^\s\\/"'\x60:;,|&()<>]|\\ )+)`;
/** A path from a home folder, a disk or a share, or one that climbs well out of the project. */
const OUTSIDE = new RegExp(
  [
    String.raw`(?:(?<!\w)~|\$HOME|\$\{HOME\}|(?:\.\.[\\/]){2}\.\.|file:|(?<!\w)[A-Za-z]:)${SEGMENT}+`,
    String.raw`(?<![\w.*)}>\]/\\:-])${SEGMENT}+`,
    // In a list such as the PATH, or straight after an option.
    String.raw`(?<=:|(?<![\w-])-[A-Za-z])(?!//)${SEGMENT}{2,}`,
  ].join('|'),
  'g',
);
/** These are the same on every machine of a kind, and are often what a cure names. One segment names no place. */
const COMMON_PLACES = [
  /^(?:\/dev\/\w+|(?:\/usr(?:\/local)?|\/opt\/homebrew)?\/s?bin(?:\/[\w.+-]+)?|[\\/]+[^\\/]*)$/,
  /^(?:\/private)?\/tmp(?:\/[a-z][a-z_.-]{0,23})?$/,
  /^~\/(?:\.[\w-]+|(?:\.cache|\.config|\.local|Library\/Caches)\/[\w-]+)$/,
];
/** Output does not quote a path, so where it has spaces, the rest of it follows the mask. */
const REST_OF_PATH = /\/<path> [^:"'`<]*?(?:\w[\\/]\w|\.[a-z]\w{0,4}(?=[:"'`]|$))|["'`]\/<path> /i;
const TIME = /(?<![\d:.])\d\d?:[0-5]\d:[0-5]\d(?![:\d])/g;
const EMAIL = /(?<![\w.+-])(?!git@)[\w.+-]+@[a-z][\w-]*(?:\.[a-z][\w-]*)+/gi;

/** An argument in quotes, also one that a cut left open. */
const QUOTED = /"(?:[^"\\]|\\.?)*(?:"|$)|(?<![\p{L}\d])'[^']*(?:'|$)/gu;
/** One word in quotes is a name, a path or a pattern. More is a message, a query or a script. */
const PLAIN_ARGUMENT = /^["'][\w@%+=:,./*?[\]$~^|!\\<>-]{0,60}["']$/;
/** What follows is a script, a remark, or text to print. */
const FREE_TEXT = /(<<|(?:^|\s)#).*|(\b(?:echo|printf|Write-(?:Host|Output)) )[^;&|>]+/gi;

/** A line that a compiler, a test or a pager shows of a file, rather than says about it. */
const SOURCE =
  /^(?:>? ?\d+ ?[|:] |[>+-] ?\S.*[(){};=]|E +assert|…|\S*[./]\S+:\d+:(?![ \d]|$))|[;{(,]$|\\n|=>|:=|[=!]==|&&.*\)|\b(?:assert\w*[ .(!]|expect\(|throw new|raise \w+\(|return \S+\(|(?:const|let|var) \w+ =|(?:def|func|fn|function) \w*\()/;

export function readsAsSource(line: string): boolean {
  return SOURCE.test(line);
}

/** Whether a text may go to colleagues as it is: it has no secret, no mask and no folder of one person's. */
export function isPortable(text: string): boolean {
  return (
    !holdsSecret(text) &&
    !namesHome(text) &&
    !(text.match(OUTSIDE) ?? []).some((path) => path[0] !== '/' && !isCommon(path))
  );
}

function withoutPlaces(text: string): string {
  return fromHome(text, { alone: true }).replace(OUTSIDE, (path) => (isCommon(path) ? path : '/<path>'));
}

function isCommon(path: string): boolean {
  return COMMON_PLACES.some((place) => place.test(path));
}

/** What one person's findings are held against: all that they typed, their names, and the checkout's folders. */
export class Screen {
  private readonly typed = new Set<string>();
  private readonly names: RegExp | undefined;

  constructor(
    prompts: Iterable<string>,
    names: readonly string[],
    private readonly isFolder: (path: string) => boolean = () => true,
  ) {
    for (const prompt of prompts) for (const run of runsOf(prompt)) this.typed.add(run);
    // An account such as `dev` or `node` is also a word of commands.
    const own = names.filter(
      (name) => name.length > 3 && !/^(?:root|node|user|admin|runner|ubuntu|vscode|docker|test)$/i.test(name),
    );
    this.names =
      own.length > 0
        ? new RegExp(`(?<![\\p{L}\\d])(?:${own.map(escapePattern).join('|')})(?![\\p{L}\\d])`, 'giu')
        : undefined;
  }

  quotesPrompt(text: string): boolean {
    return runsOf(text).some((run) => this.typed.has(run));
  }

  /** Without secrets, machine paths and names. */
  text(text: string): string {
    const placed = withoutPlaces(withPlaceholders(maskSecrets(text), new Map())).replace(EMAIL, '<email>');
    return oneLine(this.names ? placed.replace(this.names, '<name>') : placed);
  }

  /** A line of output. Undefined when it may be source, a prompt or part of a path. */
  line(line: string): string | undefined {
    const text = this.text(line).replace(TIME, '<time>');
    return readsAsSource(line) || REST_OF_PATH.test(text) || this.quotesPrompt(text) ? undefined : text;
  }

  /** The name of a program or a tool, with its subcommands. PowerShell takes a text to print for one. */
  name(name: string): string {
    return /^[\w.@+-]{1,80}(?: [\w:.-]+){0,2}$/.test(name) ? this.text(name) : '';
  }

  /** A command, or a part of one, also without its messages and scripts. Undefined when it would still quote a prompt. */
  command(line: string): string | undefined {
    const bare = line
      .replace(QUOTED, (quoted) => (PLAIN_ARGUMENT.test(quoted) ? quoted : '"…"'))
      .replace(FREE_TEXT, (_, opener?: string, printer?: string) =>
        printer ? `${printer}… ` : opener === '<<' ? '<<…' : '',
      );
    const text = this.text(bare);
    return this.quotesPrompt(text) ? undefined : text;
  }

  /** A mark of a call's shape. Undefined when it holds anything that {@link Screen.text} or advice would replace. */
  mark(mark: string): string | undefined {
    const value = mark.slice(mark.indexOf(':') + 1);
    const isPlain = /^[\w@+=:,./*~-]{0,100}(?: [\w:.-]+){0,2}$/.test(value) && placeholdersFor(value).size === 0;
    // A conversation can wander into another project, and its folders then pass for this one's.
    if (mark.startsWith('in:') && !this.isFolder(value)) return undefined;
    return isPlain && this.command(value) === value ? mark : undefined;
  }
}

function runsOf(text: string): string[] {
  const words = (text.toLowerCase().match(WORD) ?? []).flatMap((word) => word.replace(/[^\p{L}\p{N}]/gu, '') || []);
  return words.slice(QUOTED_WORDS - 1).map((_, start) => words.slice(start, start + QUOTED_WORDS).join(' '));
}
