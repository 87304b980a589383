import { oneLine } from '../text/format';

const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;

/** A run of text that is either prose or the inside of a code span. */
export interface Span {
  code: boolean;
  text: string;
}

/** Quotes text as a code span that no backtick inside it can end. */
export function inlineCode(text: string): string {
  const flat = oneLine(text);
  const ticks = '`'.repeat(longestBacktickRun(flat) + 1);
  return flat.startsWith('`') || flat.endsWith('`') ? `${ticks} ${flat} ${ticks}` : `${ticks}${flat}${ticks}`;
}

/** Quotes text as a fenced block that no fence inside it can end. */
export function codeBlock(text: string, language = ''): string {
  const fence = '`'.repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`;
}

/** Makes mined text safe inside a markdown line: code spans stay, and links, images, HTML and emphasis become text. */
export function inlineText(text: string): string {
  return splitSpans(oneLine(text))
    .map((span) => (span.code ? inlineCode(span.text) : span.text.replace(/[\\`*[\]<|]|~(?=~)|\b_|_\b/g, '\\$&')))
    .join('');
}

/** Undoes the escapes of {@link inlineText}. */
export function unescapeText(text: string): string {
  return splitSpans(text)
    .map((span) => (span.code ? inlineCode(span.text) : span.text.replace(/\\([\\`*[\]<|~_])/g, '$1')))
    .join('');
}

/** Drops the backticks of code spans, for places that show no markdown, such as tree rows. */
export function plainText(text: string): string {
  return splitSpans(oneLine(text))
    .map((span) => span.text)
    .join('');
}

/** For chat and commit messages, where people open and close a fence anywhere in a line. Files go through `outlineOf`. */
export function withoutFences(message: string, gap = ''): string {
  return message.replace(/```[^]*?(?:```|$)/g, gap);
}

export function splitSpans(text: string): Span[] {
  const spans: Span[] = [];
  let from = 0;
  for (const match of text.matchAll(CODE_SPAN)) {
    const inside = match[2] ?? '';
    spans.push({ code: false, text: text.slice(from, match.index) }, { code: true, text: inside.trim() || inside });
    from = match.index + match[0].length;
  }
  return [...spans, { code: false, text: text.slice(from) }].filter((span) => span.text !== '');
}

function longestBacktickRun(text: string): number {
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}
