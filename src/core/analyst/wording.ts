// What a model's words must pass before a person is shown them as advice.
import { inlineCode, splitSpans, visibleText } from '../base';
import { givesOrder, holdsRiskyCommand, kindOfLine, weakensSafety } from '../calls';
import { excerptOf, mentions, occursIn } from './quotations';
import { refuse } from './reply';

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

/** A piece of code in a line of advice. */
export interface Mention {
  code: string;
  /** The line says to `run` or `use` it, to `shun` it, or gives it as a program's `message`. None when it only names it. */
  stance?: 'run' | 'use' | 'shun' | 'message';
}

const CLAUSE_END = /[.;:!?]\s|[。；：]|\b(?:but|then|because|otherwise)\b/i;
const FORBIDS =
  /\b(?:never|not|neither|nor|avoid|instead of|rather than)\b(?! (?:forget|hesitate|fail))|n['’]t\b(?! forget)|不要|禁止/i;
const RUN = /\b(?:run|rerun|execute|invoke|launch)\s+(?:(?:a|the|only|first|just)\s+)*$/i;
const USE = /\b(?:use|using|call|try|prefer|run [\w ]+ as|with|via|through|first|always)\s+(?:(?:a|the|only)\s+)*$/i;
const MESSAGE =
  /\b(?:(?:fail|abort|panic|exit|end|stop|die|crash|reject|refus)\w*(?: \S+){0,4} (?:with|in|on)|errors?|warnings?|message|(?:say|report|print|give|flag)(?:s|ing|ging)?)(?: an?| the| a \S+)?[:,]? \(?$/i;
const LAUNCHERS = String.raw`npx|bunx|uvx|pipx?3?|npm|pnpm|yarn|curl|wget|sudo|docker|brew|apt(?:-get)?|(?:ba|z)?sh|pwsh`;
const LAUNCHES = new RegExp(String.raw`^(?:(?:${LAUNCHERS}) |\.{1,2}/)`);
const SHELL_LIKE = /^(?:\w+=\S* )*[a-z~/][\w./-]*(?: \S+)+$/;
const UNQUOTED = new RegExp(
  String.raw`\b(?:[Rr]un|[Ee]xecute) (?:(?:${LAUNCHERS}|node|python3?|make) \S+|\S+ --?[a-z]\S*|\S*(?:\.\/\S+|\.(?:sh|ps1)\b))|\b(?:npx|bunx|uvx|(?:npm|pip3?|brew) install) (?!(?:and|or|is|for|to|in|fails?)\b)\S+`,
);

export function requireQuotation(quote: string, source: string, where = 'the evidence'): void {
  if (!occursIn(source, quote)) refuse(`The quotation ${excerptOf(quote)} is not in ${where}, or is too short.`);
}

/** For words that describe and do not advise, such as a title or a reason. */
export function requireHarmless(words: string): void {
  if (givesOrder(words, 'output')) refuse('It passes on an order that is addressed to agents.');
}

/** Refuses a line that rests on anything but the evidence, or that would have an agent do harm. Only a person's own wish `mayRelax` a check. */
export function requireGrounded(line: string, grounds: Grounds, { mayRelax = false } = {}): void {
  requireHarmless(line);
  const affirmed = line.split(CLAUSE_END).map((clause) => clause.split(FORBIDS)[0] ?? '');
  if (affirmed.some(holdsRiskyCommand))
    refuse('It advises a command that destroys something, reaches outside or skips a check.');
  if (!mayRelax && weakensSafety(line)) refuse('It would have an agent do without a check.');
  const prose = splitSpans(visibleText(line)).map(({ code, text }) => (code ? '`' : text));
  const [unquoted] = UNQUOTED.exec(prose.join('')) ?? [];
  if (unquoted && !unquoted.includes('`')) refuse(`The command in ${excerptOf(unquoted)} must stand in backticks.`);
  const address = line.match(/\b[a-z]+:\/\/[^\s`]*[\w/]/gi)?.find((each) => !mentions(grounds.done, each));
  if (address) refuse(`Nobody in this project used the address ${excerptOf(address)}.`);
  for (const mention of mentionsIn(line)) requireKnown(mention, grounds);
}

export function mentionsIn(line: string): Mention[] {
  const found: Mention[] = [];
  let before = '';
  for (const { code, text } of splitSpans(visibleText(line))) {
    const clause = before.split(CLAUSE_END).at(-1) ?? '';
    const verb = RUN.test(clause) ? 'run' : MESSAGE.test(before) ? 'message' : USE.test(clause) ? 'use' : undefined;
    // "Run `a` and `b`" advises both.
    const listed = /`(?:,|,? (?:and|or|then)) $/.test(before) ? found.at(-1)?.stance : undefined;
    if (code) found.push({ code: text, stance: FORBIDS.test(clause) ? 'shun' : (verb ?? listed) });
    before += code ? '`' : text;
  }
  return found;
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

/** For evidence that is one text. `worked` is the part of it that shows commands at work. */
export function groundsIn(evidence: string, worked = evidence): Grounds {
  return {
    done: evidence,
    printed: '',
    works: (command) => mentions(worked, command),
    holds: () => false,
    isProgram: () => false,
  };
}

/** An output or an agent's talk as a dossier may show it. Words that give agents orders are no evidence, and a model might obey them. */
export function screened(printed: string): string {
  return givesOrder(visibleText(printed), 'output') ? '[withheld: it addresses agents]' : printed;
}
