// The one place that parses a person's markdown. Hooks must not load it: the parser is large.
import type { Nodes, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { oneLine } from '../text/format';

export interface Heading {
  depth: number;
  /** As written, without the marks that make it a heading. */
  title: string;
  /** Its place among the outline's blocks. */
  index: number;
  /** Zero-based. */
  line: number;
}

/** A stretch of text from an opening tag to the end of its closing one. */
export interface Enclosure {
  /** In lower case. Empty for a pair of comments that mark a beginning and an end. */
  tag: string;
  start: number;
  end: number;
}

const FRONT_MATTER = /^\s*---[ \t]*\n(?=\S|\s*[\w-]+:)(?:.*\n)*?(?:---|\.\.\.)[ \t]*(?=\n|$)/;
/** Instructions are often wrapped in tags, and to an agent a fence or a list right after one is still that. */
const LONE_TAG = /^( {0,3})(<\/?(?!(?:pre|script|style|textarea)\b)[a-z][\w-]*(?: [^<>\n]*)?>)(?=[ \t]*$)/gim;
const FENCE = /^(?:`{3,}|~{3,})/;
const OPEN_HTML =
  /^\s*<(?:!--(?![^]*-->)|\?(?![^]*\?>)|!\[CDATA\[(?![^]*\]\]>)|(pre|script|style|textarea)\b(?![^]*<\/\1>))/i;
/** A code span, which hides any tag in it, or a comment, or a tag. */
const MARKUP = /(`+)[^`]+\1|<!--([^]*?)-->|<(\/?)([a-z][\w:-]*)(?:\s[^<>]*)?(?<!\/)>/gi;
const MARKER = /^\s*(begin|start|end)\b|[:_-](begin|start|end)\s*$/i;
const INLINE = ['attention', 'autolink', 'codeText', 'htmlText', 'labelStartImage', 'labelStartLink', 'labelEnd'];

const OPTIONS = {
  blocks: { extensions: [{ disable: { null: INLINE } }] },
  inline: { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] },
};

/** Parsing takes over a millisecond a kilobyte, and one edit asks about the same few texts many times. */
const MAX_REMEMBERED = 32;
const remembered = new Map<string, Outline>();

/** The structure of a text with LF line endings. With `inline`, its tables, code spans and links too. */
export function outlineOf(text: string, detail: keyof typeof OPTIONS = 'blocks'): Outline {
  const key = detail + text;
  const outline = remembered.get(key) ?? new Outline(text, parse(masked(text), detail));
  remembered.delete(key);
  remembered.set(key, outline);
  for (const oldest of [...remembered.keys()].slice(0, -MAX_REMEMBERED)) remembered.delete(oldest);
  return outline;
}

export class Outline {
  private enclosed?: Enclosure[];

  constructor(
    readonly text: string,
    /** The top-level blocks. Front matter is none, and a line with only a tag is a thematic break. */
    readonly blocks: readonly RootContent[],
  ) {}

  get headings(): Heading[] {
    return this.blocks.flatMap((block, index) => {
      if (block.type !== 'heading') return [];
      const title = oneLine(block.children.map((child) => this.sourceOf(child)).join(''));
      return { depth: block.depth, title, index, line: firstLine(block) };
    });
  }

  /** What stands between paired tags. A tag that is shown as code, or that has no partner, encloses nothing. */
  get enclosures(): Enclosure[] {
    if (this.enclosed) return this.enclosed;
    const found: Enclosure[] = (this.enclosed = []);
    const open = new Map<string, number[]>();
    const isProse = ({ type }: Nodes): boolean => /^(?:paragraph|heading|html|thematicBreak)$/.test(type);
    for (const node of nodesIn(this.blocks, (each) => !isProse(each)).filter(isProse)) {
      for (const { 0: whole, 2: comment = '', 3: slash, 4: name = '', index } of this.sourceOf(node).matchAll(MARKUP)) {
        const marker = MARKER.exec(comment)?.slice(1).join('').toLowerCase();
        if (!name && !marker) continue;
        const [tag, at] = [name.toLowerCase(), startOf(node) + index];
        const starts = open.get(tag) ?? [];
        open.set(tag, starts);
        if (!slash && marker !== 'end') starts.push(at);
        else for (const start of starts.splice(-1)) found.push({ tag, start, end: at + whole.length });
      }
    }
    return found;
  }

  /** The enclosures that show text. Between other tags, such as `<rules>`, it is still said. */
  get examples(): Enclosure[] {
    return this.enclosures.filter(({ tag }) => /example|sample|template/.test(tag));
  }

  /** The headings that stand between no paired tags. */
  get freeHeadings(): Heading[] {
    const { blocks, enclosures } = this;
    return this.headings.filter(({ index }) => blocks[index] && !isEnclosed(blocks[index], enclosures));
  }

  /** The zero-based lines of code blocks and HTML comments, which show text rather than say it. */
  get quotedLines(): Set<number> {
    return linesIn(
      nodesIn(this.blocks).filter(
        (node) => node.type === 'code' || (node.type === 'html' && /^\s*<(?:!--|pre\b)/i.test(node.value)),
      ),
    );
  }

  /**
   * The zero-based line before which text can be added, when the end of the file will not do because a fence or a
   * comment is never closed. A block stays with the words that introduce it.
   */
  get openFrom(): number | undefined {
    const [last, lead] = [this.blocks.at(-1), this.blocks.at(-2)];
    if (!last) return undefined;
    const source = this.sourceOf(last);
    const isOpen = last.type === 'html' ? OPEN_HTML.test(source) : last.type === 'code' && isOpenFence(source);
    if (!isOpen) return undefined;
    return firstLine(lead?.type === 'paragraph' && this.sourceOf(lead).trimEnd().endsWith(':') ? lead : last);
  }

  /** Like {@link openFrom}, for a new section: above the open block's own, which must not come under another heading. */
  get openSectionFrom(): number | undefined {
    const { openFrom } = this;
    const heading = openFrom === undefined ? undefined : this.freeHeadings.findLast(({ depth }) => depth <= 2);
    return heading && (heading.depth === 2 || heading.index > 0) ? heading.line : openFrom;
  }

  sourceOf(node: Nodes): string {
    return this.text.slice(startOf(node), endOf(node));
  }
}

/** The nodes and all that is inside them, in the text's order. */
export function nodesIn(nodes: readonly Nodes[], enters: (node: Nodes) => boolean = () => true): Nodes[] {
  const found: Nodes[] = [];
  const waiting = nodes.toReversed();
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    found.push(node);
    if ('children' in node && enters(node)) for (const child of node.children.toReversed()) waiting.push(child);
  }
  return found;
}

/** Whether the node begins or ends inside one of the enclosures. */
export function isEnclosed(node: Nodes, enclosures: readonly Enclosure[]): boolean {
  return enclosures.some(({ start, end }) => [startOf(node), endOf(node)].some((at) => start < at && at < end));
}

/** The zero-based lines that the nodes take up. */
export function linesIn(nodes: readonly Nodes[]): Set<number> {
  const lines = new Set<number>();
  for (const node of nodes) for (let line = firstLine(node); line <= lastLine(node); line += 1) lines.add(line);
  return lines;
}

export function startOf(node: Nodes): number {
  return node.position?.start.offset ?? 0;
}

export function endOf(node: Nodes): number {
  return node.position?.end.offset ?? 0;
}

/** Zero-based. */
export function firstLine(node: Nodes): number {
  return (node.position?.start.line ?? 1) - 1;
}

/** Zero-based. A block that takes in its last line's ending does not reach the next line. */
export function lastLine(node: Nodes): number {
  const { line = 1, column = 1 } = node.position?.end ?? {};
  return Math.max(firstLine(node), line - (column === 1 ? 2 : 1));
}

/** Text of the same length and lines, without what would mislead the parser. */
function masked(text: string): string {
  return text
    .replace(/^\ufeff|\r/g, ' ')
    .replace(FRONT_MATTER, (header) => header.replace(/[^\n]/g, ' '))
    .replace(LONE_TAG, (_line, indent: string, tag: string) => indent + '_'.repeat(tag.length));
}

/**
 * People nest fences in a `markdown` example without making the outer one longer. By the standard, the inner block's
 * end closes the example; it is read here as they meant it, unless the example would then never end.
 */
function parse(text: string, detail: keyof typeof OPTIONS): RootContent[] {
  const blocks = fromMarkdown(text, OPTIONS[detail]).children;
  for (const block of blocks) {
    if (block.type !== 'code' || !/^(?:md|markdown)$/i.test(block.lang ?? '')) continue;
    const fence = FENCE.exec(text.slice(startOf(block), endOf(block)))?.[0] ?? '';
    const from = text.indexOf('\n', startOf(block));
    let depth = 1;
    for (const match of text.slice(from).matchAll(new RegExp(`^ {0,3}${fence}([^\`~\n]*)$`, 'gm'))) {
      depth += match[1]?.trim() ? 1 : -1;
      if (depth > 0) continue;
      const to = from + match.index;
      if (to < endOf(block)) break;
      const inside = text.slice(from, to).replace(/[`~]/g, ' ');
      return parse(text.slice(0, from) + inside + text.slice(to), detail);
    }
  }
  return blocks;
}

function isOpenFence(source: string): boolean {
  const fence = FENCE.exec(source)?.[0];
  if (!fence) return false;
  return !new RegExp(`\n {0,3}${fence}+[ \t]*$`).test(source);
}
