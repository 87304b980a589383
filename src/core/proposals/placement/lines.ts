import type { List, ListItem, RootContent } from 'mdast';
import { endOf, firstLine, isEnclosed, lastLine, nodesIn, oneLine, outlineOf, startOf, type Outline } from '../../base';
import { cutLineOf, joinLike, linesOf } from '../../guidance';
import type { RuleChange } from '../proposal';
import { blocksUnder, listOfRules, markerOf, wrappedLike } from './style';

const TITLE = 'Lessons from past work';

/** Where a file says a rule. */
interface Place {
  /** The rule's own words, which may be wrapped over lines. */
  words: RootContent;
  /** Absent for a rule that stands as a paragraph. */
  item?: ListItem;
}

/** Whether the file says the rule, as a list item or a paragraph. An example or a comment that shows it does not. */
export function hasRule(file: string | null, text: string): boolean {
  return placeOf(file ?? '', text) !== undefined;
}

/**
 * Adds, rewords or removes one rule. New ones with no heading of their own gather under one, which goes with the last of them.
 * Undefined when the item to be changed is not there, or cannot go without lines that someone put beneath it.
 */
export function changeRule(file: string | null, rule: RuleChange): string | undefined {
  const { text, replaces, opening } = rule;
  const old = file ?? (opening && replaces === undefined ? `${opening}\n` : '');
  if (replaces === undefined) {
    if (text === null || hasRule(old, text)) return joinLike(linesOf(old), file);
    return joinLike(underHeading(old, text, rule.under) ?? apart(withRule(old, text, rule.within), text), file);
  }
  const place = placeOf(old, replaces);
  if (!place) return undefined;
  const { words, item } = place;
  if (text !== null) return old.slice(0, startOf(words)) + text + old.slice(endOf(words));
  if (item && item.children.length > 1) return undefined;
  const [lines, first, end] = [linesOf(old), firstLine(item ?? words), lastLine(words) + 1];
  const from = lines[first - 1] === '' && !lines[end] ? first - 1 : first;
  return joinLike(withoutEmptySection(lines.toSpliced(from, end - from)), file);
}

/** The lines with a block added at the end, or else above the fence or comment that would swallow it there. */
export function withBlock(file: string, block: string[]): string[] {
  const lines = linesOf(file);
  const at = (/```|~~~|</.test(file) ? outlineOf(file).openSectionFrom : undefined) ?? lines.length;
  const above = lines[at - 1]?.trim() ? [''] : [];
  return lines.toSpliced(at, 0, ...above, ...block, ...(at < lines.length ? [''] : []));
}

function placeOf(file: string, text: string): Place | undefined {
  const wanted = oneLine(text);
  if (!oneLine(file).includes(wanted)) return undefined;
  const outline = outlineOf(file);
  const placesIn = (blocks: readonly RootContent[]): Place[] =>
    blocks.flatMap((block): Place[] =>
      block.type === 'paragraph'
        ? [{ words: block }]
        : nodesIn([block], ({ type }) => type === 'list' || type === 'listItem').flatMap((item) =>
            item.type === 'listItem' && item.children[0] ? { words: item.children[0], item } : [],
          ),
    );
  // Forge's own section comes last, so that it wins over a copy that someone made elsewhere.
  const places = placesIn([...outline.blocks, ...sectionsOf(outline).flatMap(({ blocks }) => blocks)]);
  const { examples } = outline;
  return places.findLast(({ words }) => oneLine(outline.sourceOf(words)) === wanted && !isEnclosed(words, examples));
}

/** As an item of the section's list of rules, or else as its last paragraph. Undefined when the heading is gone. */
function underHeading(file: string, text: string, title: string | undefined): string[] | undefined {
  const outline = title === undefined ? undefined : outlineOf(file);
  const heading = outline?.freeHeadings.find((each) => each.title === title);
  if (!outline || !heading || outline.openFrom !== undefined) return undefined;
  const blocks = blocksUnder(outline, heading.index);
  const list = listOfRules(outline, blocks);
  const last = list?.children.at(-1) ?? blocks.at(-1);
  if (!last) return undefined;
  const added = [...(list && !list.spread ? [] : ['']), ...wrappedLike(file, list ? markerOf(file, list) : '', text)];
  return hasRule(added.join('\n'), text) ? withLines(linesOf(file), lastLine(last), added) : undefined;
}

function withRule(file: string, text: string, within = Infinity): string[] {
  const [lines, outline] = [linesOf(file), outlineOf(file)];
  const lastRead = cutLineOf(file, within - Buffer.byteLength(TITLE + text) * 2) ?? Infinity;
  const section = sectionsOf(outline).findLast(({ heading, blocks }) => lastLine(blocks.at(-1) ?? heading) < lastRead);
  if (!section) {
    const block = [`## ${TITLE}`, '', ...wrappedLike(file, '- ', text)];
    if (lastRead === Infinity) return withBlock(file, block);
    const [first] = outline.blocks;
    const above = outline.freeHeadings.findLast(({ depth, line, index }) => depth <= 2 && line < lastRead && index > 0);
    const at = above?.line ?? (first?.type === 'heading' ? lastLine(first) + 1 : first ? firstLine(first) : 0);
    return lines.toSpliced(at, 0, ...(lines[at - 1]?.trim() ? [''] : []), ...block, ...(lines[at]?.trim() ? [''] : []));
  }
  const list = section.blocks.findLast((block): block is List => block.type === 'list' && !block.ordered);
  const last = lastLine(list?.children.at(-1) ?? section.blocks.at(-1) ?? section.heading);
  return withLines(lines, last, [
    ...(list ? [] : ['']),
    ...wrappedLike(file, list ? markerOf(file, list) : '- ', text),
  ]);
}

function withLines(lines: string[], last: number, added: string[]): string[] {
  // Text that followed directly would read as the rule's next line.
  const gap = /^(?!#+ )./.test(lines[last + 1]?.trim() ?? '') ? [''] : [];
  return lines.toSpliced(last + 1, 0, ...added, ...gap);
}

/** A block that is indented a little would become part of a new item above it, unless the item's text is further in. */
function apart(lines: string[], text: string): string[] {
  const index = lines.findLastIndex((line, at) => {
    const isRule = /^[-*+] /.test(line) && line.slice(2) === text;
    return isRule && /^ {2,3}\S/.test(lines.find((each, below) => below > at && each.trim()) ?? '');
  });
  return index < 0 ? lines : lines.with(index, `${lines[index]?.[0]}   ${text}`);
}

function withoutEmptySection(lines: string[]): string[] {
  const section = sectionsOf(outlineOf(lines.join('\n'))).find(({ blocks }) => blocks.length === 0);
  if (!section) return lines;
  const start = firstLine(section.heading);
  const end = section.next ? firstLine(section.next) : lines.length;
  const from = !section.next && lines[start - 1] === '' ? start - 1 : start;
  return lines.toSpliced(from, end - from);
}

/** Forge's headings, each with the prose and lists that follow it, and the block that ends them. */
function sectionsOf(outline: Outline): { heading: RootContent; blocks: RootContent[]; next?: RootContent }[] {
  const own = outline.text.includes(TITLE) ? outline.freeHeadings : [];
  return own.flatMap(({ depth, title, index }) => {
    const heading = outline.blocks[index];
    if (!heading || depth !== 2 || title !== TITLE) return [];
    const under = blocksUnder(outline, index);
    const fence = under.findIndex((block) => block.type === 'code' && /^[`~]/.test(outline.sourceOf(block)));
    const blocks = fence < 0 ? under : under.slice(0, fence);
    return { heading, blocks, next: outline.blocks[index + 1 + blocks.length] };
  });
}
