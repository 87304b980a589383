// What a kind of cause consists of. Kinds name a cause and word it; whether it is a lesson is for the evidence to decide.
import { inlineCode } from '../../base';
import type { Call } from '../call';
import type { SimpleCommand } from '../parse';

/** What a pattern found: the thing that a message is about, what sort of thing that is, and on which line. */
export interface Sign {
  name?: string;
  noun?: string;
  index?: number;
}

/** A sign with everything around it. */
export interface Seen extends Sign {
  call: Call;
  command: SimpleCommand | undefined;
  subject: string;
  failed: boolean;
  line: string;
  lines: readonly string[];
  index: number;
  root: string | undefined;
}

export interface Reading {
  /** Equal for equal causes, whatever the conversation or wording. */
  key: string;
  name?: string;
  noun?: string;
  line?: string;
  command?: SimpleCommand;
}

/** The failures of one lesson, for wording. */
export interface Story {
  /** The commands that met it, as code, and the commonest of them as plain text. */
  who: string;
  subject: string;
  /** The project's own command for running the same linter. */
  ownCommand?: string;
  /** The instruction files already name the command. */
  isPrescribed?: boolean;
  /** The name of the file that most of them are about. */
  file?: string;
  /** Many more commands met it. */
  isBroad: boolean;
  /** Those of the typical failure. */
  name: string;
  noun: string;
  line: string;
  /** The names and nouns of all, commonest first, each with its conversations and its typical line. */
  names: { name: string; conversations: number; line: string }[];
  nouns: string[];
  /** The program's own words, marked as a quotation. */
  said: string;
  quote: (words: string) => string;
  cure?: { kind: string; value: string; from?: string; text?: string };
  sandboxed: boolean;
}

export interface Kind {
  name: string;
  /** What was wrong: the `call` as written, the `setup` around it, the `source`, or nothing at all. */
  fault: 'call' | 'setup' | 'unclear' | 'source' | 'none';
  /** Whose trouble it is, unless its cure shows otherwise. */
  scope: 'repository' | 'machine' | 'sandbox';
  /** Its messages cannot be taken for anything else, so they count under any exit code. */
  isPlain?: boolean;
  /** The call was turned away for its own words, so no other command can cure it. */
  isInWords?: boolean;
  /** A run reports several, and each needs a cure of its own. */
  isFinding?: boolean;
  /** Its problem stays true when the advice is followed. That of a `call` always does. */
  isFact?: boolean;
  /** It happens now and then in every project, so it is worth a line only where it happens a lot. */
  isCommonplace?: boolean;
  /** Lines without this are not tried. It spares a hook, which starts afresh at each call, from compiling large patterns. */
  cue?: RegExp;
  /** Each finds the kind in one line, with the groups `name` and `noun`. A noun can also be given beside it. */
  patterns: (RegExp | [RegExp, noun: string])[];
  /** Finds it in a call as a whole. */
  sees?: (call: Call, lines: readonly string[], failed: boolean) => Sign | false | undefined;
  /** Finds it where a line like the first is explained in words like the second. */
  told?: [line: RegExp, said: RegExp];
  /** Undefined when the call shows that it is not this kind after all. */
  read: (seen: Seen) => Reading | undefined;
  /** What goes wrong, as a clause that opens with what tells it from other lessons. */
  problem: (story: Story) => string;
  /** What to do, where that follows from the cause or needs better words than those of its cure. */
  advice?: (story: Story) => string | false | undefined;
}

/** A command, what it printed as it failed, the key of its cause, and what the agent said then. A test runs every kind's cases. */
export type Cases = [command: string, output: string, key: string, said?: string][];

export const NAME = String.raw`[\x60'"‘“]?(?<name>[^\s\x60'"‘’“”,;()]+)[\x60'"’”]?`;
export const QUOTED = String.raw`[\x60'"‘“](?<name>[^\x60'"‘’“”]+)[\x60'"’”]`;

/** A pattern that ignores case, written as a template. */
export function pattern(parts: TemplateStringsArray, ...values: string[]): RegExp {
  return new RegExp(String.raw(parts, ...values), 'i');
}

export function listOf(items: readonly string[], conjunction: string): string {
  return [items.slice(0, -1).join(', '), items.at(-1)].filter(Boolean).join(` ${conjunction} `);
}

/** The commonest names as code. Those of few conversations are left out when others recur. */
export function namesOf({ names }: Story, conjunction: string): string {
  const recurring = names.filter(
    ({ conversations }) => conversations > Math.max(1, (names[0]?.conversations ?? 0) / 3),
  );
  const shown = (recurring.length > 0 ? recurring : names).slice(0, 3);
  return listOf(
    shown.map(({ name }) => inlineCode(name)),
    conjunction,
  );
}

/** A subject with its verb, which is plural after a list. */
export function does(who: string, singular: string, plural = singular.replace(/s$/, '')): string {
  return `${who} ${who.includes('` and `') ? plural : singular}`;
}
