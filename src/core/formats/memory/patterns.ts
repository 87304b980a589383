import { findSection, splitSections, unescapeText } from '../../base';
import {
  DEVIATION_TYPES,
  spanBetween,
  type Counted,
  type PatternWarning,
  type Patterns,
  type SkillWorthy,
} from '../../reflect';

export const PATTERNS_FILE = 'forge/patterns.md';
/** `patterns.md` has fewer lines than this. */
export const PATTERNS_CAP = 200;

/** The headings of the sections that Forge writes. Any other section is a person's. */
export const HEADINGS = {
  deviations: 'Deviation Types',
  warnings: 'Active Warnings',
  positive: 'Positive Patterns',
  lowConfidence: 'Low-Confidence Areas',
  skillWorthy: 'Skill-Worthy Patterns',
} as const;

export const WARNING_LINE = /^- \*\*(.+)\*\* \((\d+)\/\d+ retrospectives, last seen ([\d-]+)(?:, lesson ([^\s)]+))?\)$/;
/** A warning that a person or another system wrote: a bold title, its N/M, and perhaps the action. */
const STATED_WARNING = /^(?:[-*]|\d+\.) \*\*([^*]+)\*\*:? \((\d+)\/(\d+)\b[^)]*\)[\s:.—–-]*(.*)$/;
export const ACTION_LINE = /^\s+- Action: (.*)$/;
export const SKILL_WORTHY_LINE = /^- \*\*(.+?)\*\* \(count: (\d+), last seen: ([\d-]+)\):? ?(.*)$/;
export const STATUS_LINE = /^\s+- Status: (none|proposed|accepted|rejected)(?: \((.+)\))?\s*$/;

/** Lines of any other shape are a person's notes, and are passed over. */
export function parsePatterns(text: string): Patterns {
  const sections = splitSections(text);
  const linesOf = (heading: string): string[] => findSection(sections, new RegExp(`^${heading}$`, 'i'))?.lines ?? [];
  const [, from, to] = /^\*\*Time span:\*\* (\d{4}-\d\d-\d\d) to (\d{4}-\d\d-\d\d)/m.exec(text) ?? [];
  return {
    total: Number(/total retrospectives\W{1,6}(\d+)/i.exec(text)?.[1] ?? 0),
    span: from && to ? spanBetween(from, to) : undefined,
    deviations: linesOf(HEADINGS.deviations).flatMap((line) => {
      const [, name, count, , trend = ''] = line.split('|').map((cell) => cell.trim());
      const type = DEVIATION_TYPES.find((each) => each === name);
      return type && Number(count) > 0 ? { type, count: Number(count), trend } : [];
    }),
    // A rewrite moves the warnings that Forge did not compute to Notes, where they still hold.
    warnings: parseWarnings(
      sections.flatMap(({ heading = '', lines }) => (/warnings|^notes$/i.test(heading) ? lines : [])),
    ),
    positive: parseCounted(linesOf(HEADINGS.positive)),
    lowConfidence: parseCounted(linesOf(HEADINGS.lowConfidence)),
    skillWorthy: parseSkillWorthy(linesOf(HEADINGS.skillWorthy)),
  };
}

function parseWarnings(lines: string[]): PatternWarning[] {
  const warnings: PatternWarning[] = [];
  let warning: PatternWarning | undefined;
  for (const line of lines) {
    if (/^\S/.test(line)) {
      const opened = warningAt(line);
      if (opened && !warnings.some(({ title }) => title === opened.title)) warnings.push(opened);
      warning = opened;
    }
    if (!warning) continue;
    warning.action ||= unescapeText(/^\s+(?:- )?Action: (.*)$/.exec(line)?.[1] ?? '');
    const tags = /^\s+- Tags: (.+)$/.exec(line)?.[1];
    if (tags) warning.tags = unescapeText(tags).split(', ');
  }
  return warnings;
}

function warningAt(line: string): PatternWarning | undefined {
  const [, title, count, lastSeen = '', lessonId] = WARNING_LINE.exec(line) ?? [];
  if (title) return { title: unescapeText(title), count: Number(count), lastSeen, action: '', tags: [], lessonId };
  const [, stated, times, total, action = ''] = STATED_WARNING.exec(line) ?? [];
  if (!stated) return undefined;
  return {
    title: unescapeText(stated),
    count: Number(times),
    total: Number(total),
    lastSeen: '',
    action: unescapeText(action),
    tags: [],
  };
}

function parseCounted(lines: string[]): Counted[] {
  return lines.flatMap((line) => {
    const [, text, count] = /^- (.+) \((\d+)\/\d+ retrospectives\)$/.exec(line) ?? [];
    return text ? { text: unescapeText(text), count: Number(count) } : [];
  });
}

function parseSkillWorthy(lines: string[]): SkillWorthy[] {
  return lines.flatMap((line, index) => {
    const [, name, count, lastSeen = '', rest = ''] = SKILL_WORTHY_LINE.exec(line) ?? [];
    if (!name) return [];
    const [, description = rest, resolved] = /^(.*?) ?\(resolved: (accepted|rejected)\)$/.exec(rest) ?? [];
    const [, stated, path] = STATUS_LINE.exec(lines[index + 1] ?? '') ?? [];
    const status =
      (['proposed', 'accepted', 'rejected'] as const).find((each) => each === (stated ?? resolved)) ?? 'none';
    return {
      name: unescapeText(name),
      count: Number(count),
      lastSeen,
      description: unescapeText(description),
      status,
      path,
    };
  });
}
