import { appendToSection, countLines, inlineText, splitSections } from '../../base';
import type { Counted, Patterns, SkillWorthy } from '../../reflect';
import { writtenLines } from '../../store';
import { ACTION_LINE, HEADINGS, PATTERNS_CAP, SKILL_WORTHY_LINE, STATUS_LINE, WARNING_LINE } from './patterns';

const TITLE = '# Forge Patterns';
const INTRO = 'Computed from the retrospectives. Sections that you add, and actions that you reword, are kept.';
const TABLE_HEAD = ['| Type | Count | Share | Trend |', '| --- | --- | --- | --- |'];
const EMPTY = '_(none yet)_';
const MAX_ENTRIES = 10;
const MAX_WARNINGS = 20;

/** Forge's own lines hold counts, so they are known by their shape wherever the record of them is lost. */
const OWN_SHAPES = [
  /^\*\*(?:Total retrospectives|Time span):\*\* [\d to-]*$/i,
  /^\| [a-z-]+ \| \d+ \| \d+% \| [a-z ]+ \|$/,
  /^_\(\d+ more left out.*\)_$/,
  SKILL_WORTHY_LINE,
  STATUS_LINE,
];

interface Rendered {
  text: string;
  /** Forge's own lines, by which the next rewrite tells them from a person's. */
  generated: string[];
}

/**
 * Rewrites `patterns.md`. Sections that people added stay, reworded actions stay with their warnings, and other lines
 * added among Forge's own move to a Notes section. Forge's lists shrink until the whole is under the cap.
 */
export function renderPatterns(patterns: Patterns, existing: string, lastGenerated: readonly string[]): Rendered {
  const known = writtenLines([...lastGenerated, ...ownLines(patterns, Infinity)]);
  const isOwnHeading = (heading: string): boolean =>
    Object.values(HEADINGS).some((own) => own.toLowerCase() === heading.toLowerCase());
  const sections = splitSections(existing);
  const foreign = sections.filter(({ heading }) => heading !== undefined && !isOwnHeading(heading));
  const added: { line: string; warning?: string }[] = [];
  let warning: string | undefined;
  for (const section of sections.filter((each) => !foreign.includes(each))) {
    for (const line of section.lines.slice(section.heading === undefined ? 0 : 1)) {
      if (/^\S/.test(line)) warning = WARNING_LINE.exec(line)?.[1];
      if (line.trim() === '' || known.has(line.trimEnd()) || OWN_SHAPES.some((shape) => shape.test(line))) continue;
      added.push({ line, warning: ACTION_LINE.test(line) ? warning : undefined });
    }
  }

  for (let limit = MAX_WARNINGS; ; limit -= 1) {
    const generated = ownLines(patterns, limit);
    const placed = new Set<(typeof added)[number]>();
    const lines = generated.map((line, index) => {
      const title = WARNING_LINE.exec(generated[index - 1] ?? '')?.[1];
      const reworded = title && added.find((each) => each.warning === title);
      if (reworded) placed.add(reworded);
      return reworded ? reworded.line : line;
    });
    const notes = added.filter((each) => !placed.has(each)).map(({ line }) => line);
    const body = `${[lines, ...foreign.map((section) => section.lines)].map((part) => part.join('\n').trimEnd()).join('\n\n')}\n`;
    const text = notes.length > 0 ? appendToSection(body, /^notes$/i, 'Notes', notes) : body;
    if (countLines(text) < PATTERNS_CAP || limit === 0) return { text, generated };
  }
}

function ownLines(
  { total, span, deviations, warnings, positive, lowConfidence, skillWorthy }: Patterns,
  limit: number,
): string[] {
  const section = <T>(heading: string, items: readonly T[], most: number, render: (item: T) => string[]): string[] => [
    '',
    `## ${heading}`,
    '',
    ...(items.length === 0 ? [EMPTY] : items.slice(0, most).flatMap(render)),
    ...(items.length > most ? [`_(${items.length - most} more left out to keep this file short)_`] : []),
  ];
  const countedLine = ({ text, count }: Counted): string[] => [
    `- ${inlineText(text)} (${count}/${total} retrospectives)`,
  ];
  // Warnings matter most, so the other lists give up their room first.
  const shorter = Math.min(MAX_ENTRIES, Math.floor(limit / 2));
  return [
    TITLE,
    '',
    INTRO,
    '',
    `**Total retrospectives:** ${total}`,
    ...(span ? [`**Time span:** ${span.from} to ${span.to}`] : []),
    '',
    `## ${HEADINGS.deviations}`,
    '',
    ...TABLE_HEAD,
    ...deviations.map(
      ({ type, count, trend }) => `| ${type} | ${count} | ${Math.round((100 * count) / total)}% | ${trend} |`,
    ),
    ...section(HEADINGS.warnings, warnings, limit, ({ title, count, lastSeen, lessonId, action, tags }) => [
      `- **${inlineText(title)}** (${count}/${total} retrospectives, last seen ${lastSeen}${lessonId ? `, lesson ${lessonId}` : ''})`,
      `  - Action: ${inlineText(action)}`,
      ...(tags.length > 0 ? [`  - Tags: ${inlineText(tags.join(', '))}`] : []),
    ]),
    ...section(HEADINGS.positive, positive, shorter, countedLine),
    ...section(HEADINGS.lowConfidence, lowConfidence, shorter, countedLine),
    // Their statuses are kept nowhere else, so these are not given up for room.
    ...section(HEADINGS.skillWorthy, skillWorthy, MAX_ENTRIES, skillWorthyLines),
  ];
}

function skillWorthyLines({ name, count, lastSeen, description, status, path }: SkillWorthy): string[] {
  const line = `- **${inlineText(name)}** (count: ${count}, last seen: ${lastSeen}): ${inlineText(description)}`;
  if (status === 'accepted' || status === 'rejected') return [`${line} (resolved: ${status})`];
  return [line, `  - Status: ${status}${path ? ` (${path})` : ''}`];
}
