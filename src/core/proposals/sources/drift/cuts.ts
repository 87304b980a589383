import { posix } from 'node:path';
import type { Link, List, Nodes, Paragraph, RootContent, Table, TableCell } from 'mdast';
import { endOf, firstLine, lastLine, nodesIn, outlineOf, sentencesIn, startOf, type Outline } from '../../../base';
import { mentionsIn, soleMention, type Mention } from '../../../guidance';
import { OTHER, STALE, cutExample, cutMember, isBareName, isPointer, looksBack, type Cut } from './wording';

/** Each cut parses the file again. A file with more to take out needs a person's eye anyway. */
const MAX_CUTS = 30;

/**
 * Takes out what says nothing beyond a removed thing's name: a bare entry of a list or table, a bare pointer, an example
 * in brackets, or one member of an enumeration. Every other mention stays as it is.
 */
export function withoutRemoved(text: string, isRemoved: (mention: Mention) => boolean): string {
  let rest = text;
  for (let cuts = 0; cuts < MAX_CUTS; cuts += 1) {
    const removed = mentionsIn(rest).filter(isRemoved);
    const cut = removed.length > 0 ? new Page(outlineOf(rest, 'inline'), removed).nextCut() : undefined;
    if (!cut) break;
    rest = rest.slice(0, cut.start) + (cut.text ?? '') + rest.slice(cut.end);
  }
  return rest;
}

class Page {
  constructor(
    private readonly outline: Outline,
    private readonly removed: Mention[],
  ) {}

  nextCut(): Cut | undefined {
    const { blocks } = this.outline;
    for (const [index, block] of blocks.entries()) {
      const cut = this.cutIn(block, block.type === 'paragraph' || block.type === 'list' ? this.mayGo(index) : false);
      if (cut) return cut;
    }
    return undefined;
  }

  /** `mayGo` says that nothing is left hanging if the whole block goes. Quotations and code are never cut. */
  private cutIn(block: RootContent, mayGo: boolean): Cut | undefined {
    if (!this.removed.some(({ line }) => firstLine(block) <= line && line <= lastLine(block))) return undefined;
    if (block.type === 'list') return this.cutInList(block, mayGo);
    if (block.type === 'table') return this.cutInTable(block);
    if (block.type !== 'paragraph') return undefined;
    return mayGo && isPointer(this.shapeOf(block)) ? this.linesOf(block) : this.cutInProse(block);
  }

  private cutInList(list: List, mayGo: boolean): Cut | undefined {
    for (const [index, item] of list.children.entries()) {
      const [words, ...beneath] = item.children;
      const next = list.children[index + 1];
      // A missing step would leave a gap in the numbers, and in the procedure.
      const isLoose = !list.ordered && (list.children.length > 1 || mayGo);
      const isAlone = words?.type === 'paragraph' && beneath.length === 0;
      const startsLine = /^[ \t]*$/.test(this.outline.text.slice(this.lineStart(item), startOf(item)));
      if (isLoose && isAlone && startsLine && !(next && this.leansOnLast(next))) {
        const shape = this.shapeOf(words);
        if (isBareName(shape) || isPointer(shape)) return this.linesOf(item, next);
      }
      for (const child of item.children) {
        const cut = this.cutIn(child, false);
        if (cut) return cut;
      }
    }
    return undefined;
  }

  private cutInTable({ children: [, ...rows] }: Table): Cut | undefined {
    for (const row of rows) {
      const said = row.children.map((cell) => this.shapeOf(cell).replace(/^\||\|$/g, '')).join(' ');
      if (rows.length > 1 && isBareName(said.trim())) return this.linesOf(row);
      for (const cell of row.children) {
        const cut = this.cutInProse(cell);
        if (cut) return cut;
      }
    }
    return undefined;
  }

  private cutInProse(node: Paragraph | TableCell): Cut | undefined {
    const [shape, source] = [this.shapeOf(node).replace(/ *\|$/, ''), this.outline.sourceOf(node)];
    const sentences = sentencesIn(shape);
    for (const [index, { start, end }] of sentences.entries()) {
      const sentence = shape.slice(start, end);
      if (!sentence.includes(STALE)) continue;
      const [previous, next] = [sentences[index - 1], sentences[index + 1]];
      const offset = startOf(node);
      // What follows an opening sentence tends to be about it, whatever words it uses.
      const isAside = previous && sentence.endsWith('.') && !looksBack(shape.slice(end));
      if (isAside && isPointer(sentence)) {
        const startsLine = source.slice(previous.end, start).includes('\n');
        const [from, to] = next && startsLine ? [start, next.start] : [previous.end, end];
        return { start: offset + from, end: offset + to };
      }
      const cut = cutExample(sentence) ?? cutMember(sentence, source.slice(start, end));
      if (cut) return { ...cut, start: offset + start + cut.start, end: offset + start + cut.end };
    }
    return undefined;
  }

  /** A block must stay when it is all that a heading or an introduction has, or when the next block goes on from it. */
  private mayGo(index: number): boolean {
    const [previous, next] = [this.outline.blocks[index - 1], this.outline.blocks[index + 1]];
    const isBoundary = (block?: RootContent): boolean => !block || /^(?:heading|thematicBreak)$/.test(block.type);
    if (previous && this.outline.sourceOf(previous).trimEnd().endsWith(':')) return false;
    if (isBoundary(next)) return !isBoundary(previous);
    return next?.type === 'paragraph' && !looksBack(this.shapeOf(next));
  }

  private leansOnLast(item: Nodes): boolean {
    return /^\W*(?:then|otherwise|also|or|it|this|that)\b/i.test(this.outline.sourceOf(item).replace(/`.*/s, ''));
  }

  /** The node's text on one line and at its own length, with each code span and link as a run of one character. */
  private shapeOf(node: Paragraph | TableCell): string {
    let shape = this.outline.sourceOf(node).replaceAll(STALE, OTHER).replaceAll('\n', ' ');
    for (const token of this.tokensIn(node)) {
      const [start, end] = [startOf(token) - startOf(node), endOf(token) - startOf(node)];
      shape = shape.slice(0, start) + (this.removedIn(token) ? STALE : OTHER).repeat(end - start) + shape.slice(end);
    }
    return shape;
  }

  private tokensIn(node: Paragraph | TableCell): Nodes[] {
    const isToken = (each: Nodes): boolean => /^(?:inlineCode|link|image|html)$/.test(unwrapped(each).type);
    return nodesIn(node.children, (each) => !isToken(each)).filter(isToken);
  }

  private removedIn(token: Nodes): Mention | undefined {
    const inner = unwrapped(token);
    const code = inner.type === 'link' ? bareTargetOf(inner) : inner.type === 'inlineCode' ? inner.value : '';
    const sole = soleMention(code);
    return this.removed.find(
      ({ kind, name, line }) =>
        kind === sole?.kind && name === sole.name && firstLine(token) <= line && line <= lastLine(token),
    );
  }

  /** A block's whole lines, with the blank ones on one side of it. */
  private linesOf(node: Nodes, nextItem?: Nodes): Cut {
    const { text } = this.outline;
    const start = this.lineStart(node);
    if (nextItem) return { start, end: this.lineStart(nextItem) };
    const end = startOf(node) + this.outline.sourceOf(node).trimEnd().length;
    const after = /^[ \t]*\n?(?:[ \t]*\n)*/.exec(text.slice(end))?.[0] ?? '';
    const above = text.slice(0, start).trimEnd().length;
    const isSetApart = /\n[ \t]*\n$/.test(text.slice(above, start));
    if (above === 0 || (isSetApart && end + after.length < text.length)) return { start, end: end + after.length };
    return { start: text.indexOf('\n', above), end: end + after.search(/\n|$/) };
  }

  private lineStart(node: Nodes): number {
    return this.outline.text.lastIndexOf('\n', startOf(node)) + 1;
  }
}

/** A name in bold or italics is still only that name. */
function unwrapped(node: Nodes): Nodes {
  const [only, ...more] = node.type === 'strong' || node.type === 'emphasis' ? node.children : [];
  return only && more.length === 0 ? unwrapped(only) : node;
}

/** Where a link leads, when its words are only that path or file name. Other words may be a rule. */
function bareTargetOf({ url, title, children }: Link): string {
  const path = url.replace(/#.*/, '');
  const label = nodesIn(children)
    .map((node) => ('value' in node ? node.value : ''))
    .join('');
  return !title && [path, posix.normalize(path), posix.basename(path)].includes(label) ? path : '';
}
