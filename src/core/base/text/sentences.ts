/** Offsets of one sentence, without the space around it. */
export interface Sentence {
  start: number;
  end: number;
}

const ABBREVIATION =
  /(?:\b(?:e\.?g|i\.?e|etc|vs|cf|viz|incl|excl|esp|approx|resp|al|no|fig|ex)|(?<![\w'’])\p{L}|\.\.)\.$/iu;

/**
 * Splits a paragraph whose code spans are masked. In doubt it does not split: not inside brackets or quotes, after
 * an abbreviation, or before a small letter.
 */
export function sentencesIn(text: string): Sentence[] {
  const sentences: Sentence[] = [];
  let start = text.search(/\S|$/);
  let depth = 0;
  let isQuoted = false;
  for (const { 0: mark, index } of text.matchAll(/[([“]|[)\]”]|"|(?<=[.!?][)"”*_]{0,3})\s+(?=[^\s\p{Ll}])/gu)) {
    if ('([“'.includes(mark)) depth += 1;
    else if (')]”'.includes(mark)) depth = Math.max(0, depth - 1);
    else if (mark === '"') isQuoted = !isQuoted;
    else if (depth === 0 && !isQuoted && !ABBREVIATION.test(text.slice(Math.max(start, index - 12), index))) {
      sentences.push({ start, end: index });
      start = index + mark.length;
    }
  }
  return [...sentences, { start, end: text.trimEnd().length }];
}
