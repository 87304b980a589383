// Editing a page by its `##` sections, with every line kept. Hooks must not load it, since it uses the parser.
import { oneLine } from '../text/format';
import { linesIn, nodesIn, outlineOf } from './outline';

/** A heading with the lines up to the next heading of its level. The lines before the first have no heading. */
export interface Section {
  heading?: string;
  /** The zero-based index of the first line. */
  start: number;
  /** Every line, the heading's own included, so that joining all sections gives the text back. */
  lines: string[];
}

/** Splits markdown at headings of one level. What looks like a heading inside a fence is not one. */
export function splitSections(text: string, level = 2): Section[] {
  const marker = `${'#'.repeat(level)} `;
  const lines = text.split(/\r\n?|\n/);
  const code = codeLines(lines.join('\n'));
  const sections: Section[] = [{ start: 0, lines: [] }];
  lines.forEach((line, start) => {
    if (line.startsWith(marker) && !code.has(start)) {
      sections.push({ heading: line.slice(marker.length).trim(), start, lines: [] });
    }
    sections.at(-1)?.lines.push(line);
  });
  return sections;
}

/** The indexes of the lines in code blocks. A fence that never closes is ordinary text, so that it hides nothing. */
function codeLines(text: string): Set<number> {
  // Parsing is slow, and most of Forge's pages have no fence.
  if (!/```|~~~/.test(text)) return new Set();
  const { blocks, openFrom } = outlineOf(text);
  return linesIn(nodesIn(openFrom === undefined ? blocks : blocks.slice(0, -1)).filter(({ type }) => type === 'code'));
}

/** The lines that are not in a code block. */
export function linesOutsideCode(text: string): string[] {
  const lines = text.split(/\r\n?|\n/);
  const code = codeLines(lines.join('\n'));
  return lines.filter((_, index) => !code.has(index));
}

export function findSection(sections: readonly Section[], heading: RegExp): Section | undefined {
  return sections.find((section) => section.heading !== undefined && heading.test(section.heading));
}

/** A section's text without its heading. */
export function contentOf(section: Section | undefined): string {
  return (section?.lines.slice(section.heading === undefined ? 0 : 1) ?? []).join('\n').trim();
}

/** The items of a list, each on one line. Text with no bullets is one item. */
export function itemsOf(text: string): string[] {
  return text
    .split(/^(?:[-*+]|\d+\.) /m)
    .map(oneLine)
    .filter(Boolean);
}

export function joinSections(sections: readonly Section[]): string {
  return `${sections
    .flatMap((section) => section.lines)
    .join('\n')
    .trimEnd()}\n`;
}

/** Adds lines at the end of a section. When no heading matches, the section is made at the end, as `title`. */
export function appendToSection(text: string, heading: RegExp, title: string, added: readonly string[]): string {
  const sections = splitSections(text);
  const section = findSection(sections, heading);
  if (!section) return `${text.trimEnd()}\n\n## ${title}\n\n${added.join('\n')}\n`;
  const kept = section.lines.join('\n').trimEnd();
  section.lines = [kept, ...(contentOf(section) ? [] : ['']), ...added, ''];
  return joinSections(sections);
}

/** Keeps text that starts a line from being read as a heading or a fence. */
export function escapeBlocks(text: string): string {
  return text.replace(/^( {0,3})(\\*(?:#|```(?=[^`\n]*$)|~~~))/gm, '$1\\$2');
}

export function unescapeBlocks(text: string): string {
  return text.replace(/^( {0,3})\\(\\*(?:#|```(?=[^`\n]*$)|~~~))/gm, '$1$2');
}

export function countLines(text: string): number {
  return text.trimEnd().split('\n').length;
}
