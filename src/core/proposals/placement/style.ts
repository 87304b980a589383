// How a file writes its rules, so that a new one looks like them.
import type { List, RootContent } from 'mdast';
import { firstLine, isEnclosed, splitSpans, type Outline } from '../../base';
import { WARNS, linesOf, passagesOf } from '../../guidance';

/** Files that are wrapped at all are wrapped between these columns. */
const [NARROWEST, WIDEST] = [60, 120];
const FEWEST_WRAPPED = 3;

/** The blocks under a heading, up to the next heading or whatever else ends a run of prose. */
export function blocksUnder(outline: Outline, index: number): RootContent[] {
  const [rest, { enclosures }] = [outline.blocks.slice(index + 1), outline];
  const end = rest.findIndex(
    (block) => /^(?:heading|html|thematicBreak)$/.test(block.type) || isEnclosed(block, enclosures),
  );
  return end < 0 ? rest : rest.slice(0, end);
}

/** The section's last list of things to do. One of names, or one that a sentence introduces, is about something else. */
export function listOfRules(outline: Outline, blocks: readonly RootContent[]): List | undefined {
  const heading = blocks[0] && outline.blocks[outline.blocks.indexOf(blocks[0]) - 1];
  return blocks.findLast((block, index): block is List => {
    if (block.type !== 'list' || block.ordered) return false;
    const [previous, items] = [blocks[index - 1], wordsOfItems(outline, block)];
    const lead = previous?.type === 'paragraph' ? outline.sourceOf(previous) : '';
    // Among things not to do, a rule would read as one more.
    if (WARNS.test(lead || (heading ? outline.sourceOf(heading) : ''))) return false;
    const isIntroduced =
      /:\W*$/.test(lead) && !/\b(?:rules|guidelines|conventions|notes|tips|practices)\W*$/i.test(lead);
    const entries = items.filter(
      (item) => /^\W*`|^\[|^[^:]{1,30}:\W*`[^`]*`\W*$/.test(item) || item.split(' ').length < 3,
    );
    return !isIntroduced && entries.length * 2 < items.length;
  });
}

/** Without its full stop, where the items beside it have none. */
export function punctuatedLike(text: string, outline: Outline, list: List | undefined): string {
  const items = list ? wordsOfItems(outline, list) : [];
  return items.length > 1 && !items.some((item) => /[.。!]\W*$/.test(item)) ? text.replace(/(?<!\.)\.$/, '') : text;
}

/** A rule's lines, wrapped as the file's paragraphs are. */
export function wrappedLike(file: string, marker: string, text: string): string[] {
  const width = widthOf(file);
  const words = splitSpans(text).some(({ code }) => code) ? (text.match(/(?:(`+).+?\1|\S)+/g) ?? []) : text.split(' ');
  const lines = [marker + (words.shift() ?? '')];
  for (const word of words) {
    const last = lines.pop() ?? '';
    // At the start of a line, these would open a list, a heading or a quotation.
    const fits = last.length + word.length < width || /^(?:[-*+=#>|]|\d+[.)]|```|~~~)/.test(word);
    lines.push(...(fits ? [`${last} ${word}`] : [last, ' '.repeat(marker.length) + word]));
  }
  return lines;
}

export function markerOf(file: string, list: List): string {
  const item = list.children.at(-1);
  return (
    /^ *[-*+](?: {1,4}(?=\S))?/.exec(linesOf(file)[item ? firstLine(item) : 0] ?? '')?.[0].replace(/\S$/, '$& ') ?? '- '
  );
}

function widthOf(file: string): number {
  const lines = linesOf(file);
  const prose = passagesOf({ text: file }).filter(({ kind }) => kind === 'paragraph' || kind === 'item');
  const wrapped = prose.filter(({ line, lastLine }) => lastLine > line && (lines[line]?.length ?? 0) >= NARROWEST);
  const lengths = prose.flatMap(({ line, lastLine }) => lines.slice(line, lastLine + 1).map(({ length }) => length));
  // A long link or code span may stick out of a file that is wrapped.
  const width = lengths.sort((left, right) => left - right)[Math.floor(lengths.length * 0.95)] ?? Infinity;
  return wrapped.length >= FEWEST_WRAPPED && width >= NARROWEST && width <= WIDEST ? width : Infinity;
}

function wordsOfItems(outline: Outline, { children }: List): string[] {
  return children.flatMap(({ children: [words] }) => (words ? outline.sourceOf(words) : []));
}
