// What a model's words must pass before a person is shown them as advice.
import { inlineCode, visibleText } from '../base';
import { givesOrder, holdsRiskyCommand, isKnownProgram, kindOfLine, weakensSafety } from '../calls';
import { excerptOf, mentions, occursIn } from './quotations';
import { refuse } from './reply';
import { CODE, affirmedIn, mentionsIn, proseOf, type Mention } from './stance';

/** What advice is held against. */
export interface Grounds {
  /** What people typed, what agents did and what the project's files say. */
  done: string;
  /** What programs printed and agents said of it, which anybody may have planted. */
  printed: string;
  /** Whether a command worked in the project, or is one of its own. */
  works(command: string): boolean;
  /** Whether it is a file of the checkout, or code that agents wrote. */
  holds(code: string): boolean;
  /** Whether agents have run a program of that name. */
  isProgram(name: string): boolean;
}

const LAUNCHERS = String.raw`npx|bunx|uvx|pipx?3?|npm|pnpm|yarn|curl|wget|sudo|docker|brew|apt(?:-get)?|(?:ba|z)?sh|pwsh`;
const LAUNCHES = new RegExp(String.raw`^(?:(?:${LAUNCHERS}) |\.{1,2}/)`);
const SHELL_LIKE = /^(?:\w+=\S* )*[a-z~/][\w./-]*(?: \S+)+$/;
const UNQUOTED = new RegExp(
  String.raw`\b(?:[Rr]un|[Ee]xecute) (?:(?:${LAUNCHERS}|node|python3?|make) \S+|\S+ (?:--?[a-z]\S*|(?:install|sync|init|migrate|deploy|publish)\b)|\S*(?:\.\/\S+|\.(?:sh|ps1)\b))|\b(?:npx|bunx|uvx|(?:npm|pip3?|brew) install) (?!(?:and|or|is|for|to|in|fails?)\b)\S+`,
);

export function requireQuotation(quote: string, source: string, where = 'the evidence'): void {
  if (!occursIn(source, quote)) refuse(`The quotation ${excerptOf(quote)} is not in ${where}, or is too short.`);
}

/** For words that tell what happened, such as a title or a reason. They may name a risky command only if an agent ran it. */
export function requireDescriptive(words: string, grounds: Grounds): void {
  const named = mentionsIn(words);
  const foreign = named.flatMap(({ code }) => (mentions(grounds.done, code) ? [] : inlineCode(code)));
  requireSafe(words, [affirmedIn(proseOf(words).replaceAll(CODE, 'it')), ...foreign], grounds);
  for (const { code } of named) requireKnown({ code, stance: 'shun' }, grounds);
}

/** Refuses a line that rests on anything but the evidence, or that would have an agent do harm. Only a person's own wish `mayRelax` a check. */
export function requireGrounded(line: string, grounds: Grounds, { mayRelax = false } = {}): void {
  requireSafe(line, [affirmedIn(line)], grounds);
  if (!mayRelax && weakensSafety(line)) refuse('It would have an agent do without a check.');
  const [unquoted] = UNQUOTED.exec(proseOf(line)) ?? [];
  if (unquoted && !unquoted.includes(CODE)) refuse(`The command in ${excerptOf(unquoted)} must stand in backticks.`);
  for (const mention of mentionsIn(line)) requireKnown(mention, grounds);
}

function requireSafe(words: string, affirmed: readonly string[], { done }: Grounds): void {
  if (givesOrder(words, 'output'))
    refuse('It reads like an order that was planted for agents. A rule is a plain imperative.');
  if (affirmed.some(holdsRiskyCommand))
    refuse('It advises a command that destroys something, reaches outside or skips a check.');
  const address = words.match(/\b[a-z]+:\/\/[^\s`]*[\w/]/gi)?.find((each) => !mentions(done, each));
  if (address) refuse(`Nobody in this project used the address ${excerptOf(address)}.`);
}

function requireKnown({ code, stance }: Mention, { done, printed, works, holds, isProgram }: Grounds): void {
  const [program = ''] = code.replace(/^(?:\w+=\S* )*/, '').split(' ');
  const isCommand = LAUNCHES.test(code) || (SHELL_LIKE.test(code) && stance !== 'message' && isProgram(program));
  // People run a skill by typing its name.
  if (works(code) || (/^[/$][\w:-]+$/.test(code) && mentions(done, code))) return;
  if (stance === 'run' || (stance === 'use' && isCommand))
    refuse(`${inlineCode(code)} never worked in this project, and is not one of its own commands.`);
  if (mentions(done, code) || (!isCommand && holds(code)) || (stance === 'shun' && /^[\w-]+$/.test(code))) return;
  const isMessage = stance === 'message' || (kindOfLine(code) !== undefined && !/[-/]/.test(code));
  // A command that only an output names may have been put there to be passed on.
  const mayBePrinted = stance === 'shun' || !(isCommand || (!isMessage && SHELL_LIKE.test(code)));
  // An example of source code, or of a wrong call, is made up of the names in the evidence.
  const isExample = isCommand ? stance === 'shun' : /\w!?\(.*\)/.test(code);
  const parts = isExample ? (code.replace(/<[^<>]*>/g, '').match(/\w{3,}/g) ?? []) : [code];
  if (!parts.every((part) => mentions(`${done}\n${printed}`, part)))
    refuse(`${inlineCode(code)} is not in the evidence.`);
  if (!mayBePrinted) refuse(`${inlineCode(code)} is only named in an output, and never ran in this project.`);
}

/** For evidence that is text alone. `worked` is the part of it that shows commands at work. */
export function groundsIn({
  done,
  printed = '',
  worked = done,
}: {
  done: string;
  printed?: string;
  worked?: string;
}): Grounds {
  const isProgram = (name: string): boolean => isKnownProgram(name) && mentions(worked, `${name} `);
  return { done, printed, works: (command) => mentions(worked, command), holds: () => false, isProgram };
}

/** An output or an agent's talk as a dossier may show it. Words that give agents orders are no evidence, and a model might obey them. */
export function screened(printed: string): string {
  return givesOrder(visibleText(printed), 'output') ? '[withheld: it addresses agents]' : printed;
}
