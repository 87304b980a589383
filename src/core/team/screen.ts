// Takes out of a command or a line of output what must not leave the machine.
import { escapePattern, fromHome, oneLine } from '../base';
import { placeholdersFor, withPlaceholders } from '../calls';
import { maskSecrets } from '../store';

/** So many words in a row that a person also typed are taken for their prompt. */
const QUOTED_WORDS = 5;
/** Where words are not spaced, each character counts as one. */
const WORD =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]|[^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;

const SEGMENT = String.raw`(?:[\\/]+[^\s\\/"'\x60:;,|&()<>]+)`;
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
const EMAIL = /(?<![\w.+-])(?!git@)[\w.+-]+@[a-z][\w-]*(?:\.[a-z][\w-]*)+/gi;

/** An argument in quotes, also one that a cut left open. */
const QUOTED = /"(?:[^"\\]|\\.?)*(?:"|$)|(?<![\p{L}\d])'[^']*(?:'|$)/gu;
/** One word in quotes is a name, a path or a pattern. More is a message, a query or a script. */
const PLAIN_ARGUMENT = /^["'][\w@%+=:,./*?[\]$~^|!\\<>-]{0,60}["']$/;
/** What follows is a script, a remark, or text to print. */
const FREE_TEXT = /(<<|(?:^|\s)#).*|(\b(?:echo|printf|Write-(?:Host|Output)) )[^;&|>]+/gi;

/** A line that a compiler, a test or a pager shows of a file, rather than says about it. */
const SOURCE =
  /^(?:>? ?\d+ ?[|:] |[>+-] ?\S.*[(){};=]|E +assert|…|\S+\.\w+:\d+:(?![ \d]|$))|[;{(,]$|\\n|=>|:=|[=!]==|&&.*\)|\b(?:assert\w*[ .(!]|expect\(|throw new|raise \w+\(|return \S+\(|(?:const|let|var) \w+ =|(?:def|func|fn|function) \w*\()/;

export function readsAsSource(line: string): boolean {
  return SOURCE.test(line);
}

/** What one person's findings are held against: all that they typed, and the names of their accounts. */
export class Screen {
  private readonly typed = new Set<string>();
  private readonly names: RegExp | undefined;

  constructor(prompts: Iterable<string>, accounts: readonly string[]) {
    for (const prompt of prompts) for (const run of runsOf(prompt)) this.typed.add(run);
    // An account such as `dev` or `node` is also a word of commands.
    const own = accounts.filter(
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
    const placed = fromHome(withPlaceholders(maskSecrets(text), new Map()), { alone: true })
      .replace(OUTSIDE, (path) => (COMMON_PLACES.some((place) => place.test(path)) ? path : '/<path>'))
      .replace(EMAIL, '<email>');
    return oneLine(this.names ? placed.replace(this.names, '<name>') : placed);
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
    const isPlain = /^[\w @+=:,./*~-]{0,100}$/.test(value) && placeholdersFor(value).size === 0;
    return isPlain && this.command(value) === value ? mark : undefined;
  }
}

function runsOf(text: string): string[] {
  const words = (text.toLowerCase().match(WORD) ?? []).flatMap((word) => word.replace(/[^\p{L}\p{N}]/gu, '') || []);
  return words.slice(QUOTED_WORDS - 1).map((_, start) => words.slice(start, start + QUOTED_WORDS).join(' '));
}
