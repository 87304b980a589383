import type { ListItem, RootContent } from 'mdast';
import { endOf, firstLine, isEnclosed, lastLine, nodesIn, oneLine, outlineOf, startOf, type Outline } from '../base';
import { joinLike, linesOf } from '../guidance';
import type { RuleChange } from './proposal';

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
 * Adds, rewords or removes one list item. New ones gather under a heading, which goes with the last of them.
 * Undefined when the item to be changed is not there, or cannot go without lines that someone put beneath it.
 */
export function changeRule(file: string | null, { text, replaces }: RuleChange): string | undefined {
  const old = file ?? '';
  if (replaces === undefined) {
    return joinLike(text === null || hasRule(old, text) ? linesOf(old) : apart(withRule(old, text), text), file);
  }
  const place = placeOf(old, replaces);
  if (!place) return undefined;
  const { words, item } = place;
  if (text !== null) return old.slice(0, startOf(words)) + text + old.slice(endOf(words));
  if (item && item.children.length > 1) return undefined;
  const from = firstLine(item ?? words);
  return joinLike(withoutEmptySection(linesOf(old).toSpliced(from, lastLine(words) + 1 - from)), file);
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
  const places = placesIn([...outline.blocks, ...(sectionOf(outline)?.blocks ?? [])]);
  const { examples } = outline;
  return places.findLast(({ words }) => oneLine(outline.sourceOf(words)) === wanted && !isEnclosed(words, examples));
}

function withRule(file: string, text: string): string[] {
  const section = file.includes(TITLE) ? sectionOf(outlineOf(file)) : undefined;
  if (!section) return withBlock(file, [`## ${TITLE}`, '', `- ${text}`]);
  const lines = linesOf(file);
  const list = section.blocks.findLast((block) => block.type === 'list' && !block.ordered);
  const item = list?.type === 'list' ? list.children.at(-1) : undefined;
  const last = lastLine(item ?? section.blocks.at(-1) ?? section.heading);
  const marker = item && /^ *[-*+](?: {1,4}(?=\S))?/.exec(lines[firstLine(item)] ?? '')?.[0].replace(/\S$/, '$& ');
  // Text that followed directly would read as the rule's next line.
  const gap = /^(?!#+ )./.test(lines[last + 1]?.trim() ?? '') ? [''] : [];
  return lines.toSpliced(last + 1, 0, ...(marker ? [] : ['']), `${marker ?? '- '}${text}`, ...gap);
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
  const section = sectionOf(outlineOf(lines.join('\n')));
  if (!section || section.blocks.length > 0) return lines;
  const start = firstLine(section.heading);
  const end = section.next ? firstLine(section.next) : lines.length;
  const from = !section.next && lines[start - 1] === '' ? start - 1 : start;
  return lines.toSpliced(from, end - from);
}

/** Forge's heading with the prose and lists that follow it, and the block that ends them. */
function sectionOf(outline: Outline): { heading: RootContent; blocks: RootContent[]; next?: RootContent } | undefined {
  const index = outline.freeHeadings.findLast(({ depth, title }) => depth === 2 && title === TITLE)?.index;
  const [heading, ...rest] = index === undefined ? [] : outline.blocks.slice(index);
  if (!heading) return undefined;
  const { enclosures } = outline;
  const end = rest.findIndex((block) =>
    block.type === 'code'
      ? /^[`~]/.test(outline.sourceOf(block))
      : ['heading', 'html', 'thematicBreak'].includes(block.type) || isEnclosed(block, enclosures),
  );
  return { heading, blocks: end < 0 ? rest : rest.slice(0, end), next: rest[end] };
}
