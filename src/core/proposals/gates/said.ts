// Whether the project already says a rule, in its instructions or in its notes.
import {
  inlineCode,
  lineAt,
  oneLine,
  outlineOf,
  sharedCount,
  splitSpans,
  terms,
  unescapeText,
  type Enclosure,
  type Span,
} from '../../base';
import { linesOf, passagesOf, type InstructionFiles, type Note } from '../../guidance';
import type { Lesson } from '../../learn';

/** A line of a file already says a rule when it holds this much of the rule's words. */
const SAID_WORDS = 0.8;
const NEGATION = /\b(?:not|never|avoid|without|instead|rather|no)\b|n['’]t\b/i;
/** A note tells a whole story, in which this much of a rule's words beside its cure are enough. */
const NOTED_WORDS = 0.6;

export function whereSaid(rule: string, target: string, files: InstructionFiles): string | undefined {
  const [says, main] = [sayer(rule), files.ruleFile()];
  for (const path of new Set([target, main, ...files.readersOf(main).flatMap((agent) => files.loadedBy(agent))])) {
    const text = files.text(path) ?? '';
    const index = linesOf(text).findIndex((line, at) => says(line) && !isShown(text, at));
    const wrapped =
      index < 0 && says(oneLine(text), true)
        ? passagesOf({ text }).find((each) => each.lastLine > each.line && !each.isExample && says(each.text))
        : undefined;
    if (index >= 0 || wrapped) return `Line ${(wrapped?.line ?? index) + 1} of \`${path}\` already says this.`;
  }
  return undefined;
}

export function whereNoted(rule: string, { cure, failing }: Lesson, notes: readonly Note[]): string | undefined {
  const [says, wanted] = [sayer(rule), terms(unescapeText(rule))];
  const program = failing?.split(' ')[0] ?? '';
  const givesCure = (text: string): boolean =>
    cure !== undefined &&
    cure.text.length > 3 &&
    text.includes(cure.text) &&
    text.includes(program) &&
    sharedCount(wanted, terms(text)) >= NOTED_WORDS * wanted.size;
  const note = notes.find(
    ({ text }) =>
      text.split(/\n\s*\n|\n(?=\s*[-*] )/).some((block) => says(oneLine(block))) ||
      text.split(/^(?=#+ )/m).some(givesCure),
  );
  return note && `The note ${inlineCode(note.path)} already says this, and briefings pass it on.`;
}

/** Tells whether a line says the rule. With `inAnySense`, whether a text has its words at all. */
function sayer(rule: string): (line: string, inAnySense?: boolean) => boolean {
  const spans = instructionOf(unescapeText(rule));
  const instruction = spans.map((span) => span.text).join('');
  const wanted = terms(instruction);
  const code = spans.filter((span) => span.code);
  return (line, inAnySense) =>
    line.includes(rule) ||
    (wanted.size >= 2 &&
      code.every((span) => line.includes(span.text)) &&
      sharedCount(wanted, terms(line)) >= wanted.size * SAID_WORDS &&
      (inAnySense === true || NEGATION.test(line) === NEGATION.test(instruction)));
}

/** A rule without the reason that follows it, which a person's own wording would not share. */
function instructionOf(rule: string): Span[] {
  const spans: Span[] = [];
  for (const span of splitSpans(rule)) {
    const end = span.code ? -1 : span.text.search(/[:;.] | \(| because /);
    spans.push(end < 0 ? span : { ...span, text: span.text.slice(0, end) });
    if (end >= 0) break;
  }
  return spans;
}

/** Whether a zero-based line is in code, a comment or an example. */
function isShown(text: string, line: number): boolean {
  const { quotedLines, examples } = outlineOf(text);
  const within = ({ start, end }: Enclosure): boolean => lineAt(text, start) <= line + 1 && line < lineAt(text, end);
  return quotedLines.has(line) || examples.some(within);
}
