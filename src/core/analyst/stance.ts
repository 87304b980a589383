// What a line of advice recommends, and what it only warns of or reports.
import { inlineCode, splitSpans, visibleText } from '../base';

/** A piece of code in a line of advice. */
export interface Mention {
  code: string;
  /** The line says to `run` or `use` it, to `shun` it, or gives it as a program's `message`. None when it only names it. */
  stance?: 'run' | 'use' | 'shun' | 'message';
}

/** Stands for a code span, whose punctuation is no part of the sentence. */
export const CODE = '`';

const FORBIDS = String.raw`(?<=^|[.;:,!?(] ?|\b(?:and|but|so|please) )(?:do not|don['’]t|not)\b|\b(?:never|avoid|instead of|rather than|neither|nor)\b|不要|禁止`;
/** A list of code goes on past its commas. */
const ENDS = String.raw`[.;:!?](?: |$)|[)。；：，]|, (?!(?:or |nor )?${CODE})|\b(?:but|then|without|unless|until|before|because|otherwise|forget|hesitate|fail to|and (?:run|use))\b`;
/** The "not" of a condition forbids nothing. */
const PROHIBITION = new RegExp(
  String.raw`(?<!\b(?:if|when|whenever|unless)\b[^.;:,]*)(?:${FORBIDS})(?:(?!${ENDS}).)*`,
  'gi',
);
const RUN = /\b(?:(?:re)?run(?:ning)?|execut(?:e|ing)|invoke|launch)\s+(?:(?:a|the|only|first|just)\s+)*$/i;
const USE = /\b(?:use|using|call|try|prefer|run [\w ]+ as|with|via|through|first|always)\s+(?:(?:a|the|only)\s+)*$/i;
const MESSAGE =
  /\b(?:(?:fail|abort|panic|exit|end|stop|die|crash|reject|refus)\w*(?: \S+){0,4} (?:with|in|on)|errors?|warnings?|message|(?:say|report|print|give|flag)(?:s|ing|ging)?)(?: an?| the| a \S+)?[:,]? \(?$/i;

export function mentionsIn(line: string): Mention[] {
  const { prose, codes } = apart(line);
  const affirmed = withoutProhibitions(prose);
  const found: Mention[] = [];
  for (const [position, { index }] of [...prose.matchAll(new RegExp(CODE, 'g'))].entries()) {
    const before = prose.slice(0, index);
    const verb = RUN.test(before) ? 'run' : MESSAGE.test(before) ? 'message' : USE.test(before) ? 'use' : undefined;
    // "Run `a` and `b`" advises both.
    const listed = /`(?:,|,? (?:and|or|then)) $/.test(before) ? found.at(-1)?.stance : undefined;
    const stance = affirmed[index] === CODE ? (verb ?? (listed === 'shun' ? undefined : listed)) : 'shun';
    found.push({ code: codes[position] ?? '', stance });
  }
  return found;
}

/** The line without what it forbids. */
export function affirmedIn(line: string): string {
  const kept = mentionsIn(line).filter(({ stance }) => stance !== 'shun');
  return withoutProhibitions(proseOf(line)).replaceAll(CODE, () => inlineCode(kept.shift()?.code ?? ''));
}

/** The line with {@link CODE} for each code span. */
export function proseOf(line: string): string {
  return apart(line).prose;
}

function apart(line: string): { prose: string; codes: string[] } {
  const spans = splitSpans(visibleText(line));
  return {
    prose: spans.map(({ code, text }) => (code ? CODE : text.replaceAll(CODE, ' '))).join(''),
    codes: spans.flatMap(({ code, text }) => (code ? text : [])),
  };
}

/** Everything else stays in its place. */
function withoutProhibitions(prose: string): string {
  return prose.replace(PROHIBITION, (words) => ' '.repeat(words.length));
}
