// A guidance file as the things that it says, each with what introduces it.
import type { RootContent } from 'mdast';
import { firstLine, isEnclosed, lastLine, oneLine, outlineOf, rememberFor, sentencesIn, splitSpans } from '../../base';
import { linesOf } from '../files/text';
import type { Guidance } from './guidance';

/** A paragraph, the words of a list item, a table's row or a line of a code block. */
export interface Passage {
  kind: 'paragraph' | 'item' | 'row' | 'code';
  /** Zero-based. */
  line: number;
  lastLine: number;
  /** On one line, without a list's marker. */
  text: string;
  /** The words that lead up to its list, table or code block. */
  lead: string;
  /** The headings above it, outermost first. */
  headings: string[];
  /** A code block's, in lower case. */
  language?: string;
  /** It stands between tags such as `<example>`. */
  isExample: boolean;
  /** An item of a numbered list, or one with more beneath it, which cannot go alone. */
  isTied: boolean;
}

type Setting = Pick<Passage, 'lead' | 'headings' | 'isExample'>;

const SHELLS = /^(?:|(?:ba|z)?sh|shell|console|terminal|powershell|pwsh|fish)$/;

export const passagesOf = rememberFor(({ text }: Pick<Guidance, 'text'>): Passage[] => {
  const [outline, lines] = [outlineOf(text), linesOf(text)];
  const { examples } = outline;
  const passages: Passage[] = [];

  function add(block: RootContent, setting: Setting, item?: { isTied: boolean }): void {
    const [first, last] = [firstLine(block), lastLine(block)];
    const byLine = (kind: Passage['kind'], from: number, to: number, language?: string): void => {
      for (let line = from; line <= to; line += 1)
        passages.push({
          ...setting,
          kind,
          line,
          lastLine: line,
          text: oneLine(lines[line] ?? ''),
          language,
          isTied: true,
        });
    };
    const source = outline.sourceOf(block);
    if (block.type === 'code') {
      const fence = Number(/^[`~]{3}/.test(source));
      byLine('code', first + fence, last - fence, block.lang?.toLowerCase() ?? '');
    } else if (block.type === 'list') {
      for (const { children } of block.children)
        addAll(children, setting, { isTied: Boolean(block.ordered) || children.length > 1 });
    } else if (block.type === 'blockquote') addAll(block.children, setting);
    else if (block.type === 'paragraph' && source.startsWith('|')) byLine('row', first, last);
    else if (block.type === 'paragraph' || (block.type === 'html' && !/^\s*<!--/.test(source))) {
      const place = { line: first, lastLine: last, isTied: item?.isTied ?? false };
      passages.push({ ...setting, ...place, kind: item ? 'item' : 'paragraph', text: oneLine(source) });
    }
  }

  function addAll(blocks: readonly RootContent[], outer: Setting, item?: { isTied: boolean }): void {
    let { lead, headings } = outer;
    let depths: number[] = [];
    for (const [index, block] of blocks.entries()) {
      if (block.type === 'heading') {
        depths = [...depths.filter((depth) => depth < block.depth), block.depth];
        const title = oneLine(outline.sourceOf(block).replace(/^#+|\n[=-]+\s*$/g, ''));
        [headings, lead] = [[...headings.slice(0, outer.headings.length + depths.length - 1), title], outer.lead];
        continue;
      }
      const isExample = outer.isExample || isEnclosed(block, examples);
      const isProse = block.type === 'paragraph' && !outline.sourceOf(block).startsWith('|');
      add(block, { lead: isProse ? outer.lead : lead, headings, isExample }, index === 0 ? item : undefined);
      lead = isProse ? oneLine(`${outer.lead} ${outline.sourceOf(block)}`) : outer.lead;
    }
  }

  addAll(outline.blocks, { lead: '', headings: [], isExample: false });
  return passages;
});

export function passageAt(file: Pick<Guidance, 'text'>, line: number): Passage | undefined {
  return passagesOf(file).find((passage) => passage.line <= line && line <= passage.lastLine);
}

/** The passages that say something in words. */
export function statementsOf(file: Pick<Guidance, 'text'>): Passage[] {
  return passagesOf(file).filter(({ kind, isExample }) => kind !== 'code' && !isExample);
}

export function isShellLine({ kind, language = '' }: Passage): boolean {
  return kind === 'code' && SHELLS.test(language);
}

/** The sentences of a passage's text. A full stop in a code span ends none. */
export function sentencesOf(text: string): string[] {
  const masked = text.replace(/`[^`]*`/g, (code) => `\`${'X'.repeat(code.length - 2)}\``);
  return sentencesIn(masked).map(({ start, end }) => text.slice(start, end));
}

/** The words of the last sentence that leads up to a passage. */
export function introductionOf({ lead }: Passage): string {
  return wordsIn(sentencesOf(lead).at(-1) ?? '');
}

export function codeIn(text: string): string[] {
  return splitSpans(text).flatMap((span) => (span.code ? span.text : []));
}

/** The text without its code spans, the addresses of its links and its marks of emphasis. */
export function wordsIn(text: string): string {
  const prose = splitSpans(text).map((span) => (span.code ? '`' : span.text));
  return prose.join('').replace(/\]\([^)]*\)|\*+|\b_+|_+\b/g, '');
}
