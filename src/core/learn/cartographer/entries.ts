import { clip, count, day, inlineText, truncate, unescapeText } from '../../base';
import { checksumOf } from '../../store';
import { describeSupport } from '../describe';
import type { Lesson } from '../lesson';
import type { LandmineRecord } from '../recorded';
import { moduleOf, type Module } from './modules';

export const LANDMINE_FILE = 'cartographer/landmines.md';
export const TITLE = '# Landmines';
export const HEADINGS = {
  active: '## Active Landmines',
  resolved: '## Resolved Landmines',
  updated: '## Last Updated',
};

/** Ends the first line of what Forge wrote. The checksum shows whether a person has edited the entry since. */
const MARK = / ?<!-- forge (\S+) ([0-9a-f]{6}) -->(?!.*<!-- forge )/;
/** Stands beneath a person's entry in which the file was cut off. It holds while the checksum does. */
const CUT_MARK = /\s*<!-- cut off: [^<>]* ([0-9a-f]{6}) -->/;
const FACTS =
  /\s*(?:\((?:[\d,]+ \w+|added by hand|recorded by an agent|from a reflection), last \d{4}-\d\d-\d\d\))?\s*(?:Modules?: (\S+?)\.?)?\s*(?:Severity: (high|medium)\.?)?$/i;

/** A heading, a bullet with its indented lines, or any other single line of `landmines.md`. */
export interface Block {
  lines: string[];
  /** One-based. */
  line: number;
  /** The `##` section that it stands in or opens. */
  section: 'active' | 'resolved' | 'updated' | 'other';
  kind: 'heading' | 'entry' | 'text';
  /** The lesson that Forge wrote it for. */
  lessonId?: string;
  /** Exactly as Forge wrote it, so it may be replaced. */
  generated: boolean;
  /** A person's entry that lost its end, and that they have not touched since. */
  cutOff?: boolean;
}

export function parseBlocks(text: string): Block[] {
  const blocks: Block[] = [];
  let section: Block['section'] = 'other';
  const lines = text.trim() === '' ? [] : text.trimEnd().split(/\r\n?|\n/);
  lines.forEach((line, index) => {
    const last = blocks.at(-1);
    if (last?.kind === 'entry' && /^\s+\S/.test(line)) {
      last.lines.push(line);
      return;
    }
    const heading = /^##\s+(.*)/.exec(line)?.[1];
    if (heading !== undefined) section = sectionOf(heading);
    const kind = heading !== undefined ? 'heading' : /^(?:[-*+]|\d+\.)\s+\S/.test(line) ? 'entry' : 'text';
    blocks.push({ lines: [line], line: index + 1, section, kind, generated: false });
  });
  return blocks.map(withCutMarkRead).map((block) => {
    const [first = '', ...rest] = block.lines;
    const [, lessonId, sum] = MARK.exec(first) ?? [];
    return { ...block, lessonId, generated: sum === checksumOf([first.replace(MARK, ''), ...rest]) };
  });
}

/** The line that keeps an entry known as cut off, once the file around it is whole again. */
export function renderCutMark({ lines }: Block): string {
  return `  <!-- cut off: agents are not told this entry until you edit it or delete this line ${checksumOf(lines)} -->`;
}

/** Marks lines as Forge's own. */
export function sign(id: string, [first = '', ...rest]: string[]): string[] {
  return [`${first} <!-- forge ${id} ${checksumOf([first, ...rest])} -->`, ...rest];
}

/** The last of the active entries, when some did not fit. */
export function renderOverflow(amount: number): string[] {
  return sign('cut', [
    `- ${count(amount, 'lower-ranked landmine')} did not fit. \`forge-reflect lessons --all\` lists them.`,
  ]);
}

export function renderEntry(lesson: Lesson, modules: readonly Module[]): string[] {
  const text = (value: string): string => inlineText(clip(value, 400));
  if (lesson.status === 'resolved') {
    return sign(lesson.id, [`- ~~${text(lesson.title)}~~ — ${text(lesson.statusReason ?? 'Resolved.')}`]);
  }
  const module = lesson.module ?? (lesson.paths[0] && moduleOf(modules, lesson.paths[0]).replace(/^\.$/, ''));
  const severity = lesson.severity ?? (lesson.occurrences >= 5 ? 'high' : 'medium');
  const parts = [
    lesson.rule === lesson.title ? '' : text(lesson.rule),
    `(${describeSupport(lesson)}, last ${day(lesson.lastSeen)})`,
    module ? `Module: ${text(module)}.` : '',
    `Severity: ${severity}`,
  ];
  return sign(lesson.id, [
    `- **${text(lesson.title)}** — ${parts.filter(Boolean).join(' ')}`,
    ...(lesson.deadEnds?.length ? [`  - **Dead ends:** ${lesson.deadEnds.map(text).join('; ')}`] : []),
    ...(lesson.diagnosticPath ? [`  - **Diagnostic path:** ${text(lesson.diagnosticPath)}`] : []),
  ]);
}

/** What an entry says, in whatever shape a person gave it. */
export function readEntry({ lines }: Block): LandmineRecord {
  const [own = '', ...details] = lines
    .join('\n')
    .replace(MARK, '')
    .split(/\n\s+[-*+]\s+/)
    .map((part) => part.replace(/\s+/g, ' '));
  const statement = truncate(own.replace(/^\S+ /, ''), 2000);
  const [, , title = statement.replace(FACTS, ''), rest = ''] =
    /^(\*\*|~~)(.+?)\1\s*(?:[—–:]|--?)?\s*(.*)$/.exec(statement) ?? [];
  const [, module, severity] = FACTS.exec(statement) ?? [];
  const detail = (label: RegExp): string[] =>
    details.flatMap((part) => (label.test(part) ? unescapeText(part.replace(label, '')) : []));
  return {
    title: unescapeText(title),
    rule: unescapeText(rest.replace(FACTS, '')),
    paths: pathsIn([statement.replace(FACTS, ''), ...details].join(' ')),
    deadEnds: detail(/^\**Dead ends?:\**\s*/i),
    diagnosticPath: detail(/^\**Diagnostic path:\**\s*/i)[0],
    module,
    severity: severity === undefined ? undefined : /high/i.test(severity) ? 'high' : 'medium',
    recordedBy: 'person',
  };
}

/** A mark that no longer holds is dropped. */
function withCutMarkRead(block: Block): Block {
  const sum = CUT_MARK.exec(block.lines.join('\n'))?.[1];
  if (sum === undefined || block.kind !== 'entry') return block;
  const lines = block.lines.join('\n').replace(CUT_MARK, '').split('\n');
  return sum === checksumOf(lines) ? { ...block, cutOff: true } : { ...block, lines };
}

/** The format has no field for paths, so they are picked out of the prose. */
function pathsIn(text: string): string[] {
  const words = text.split(/[\s`*(),;"']+/).map((word) => word.replace(/(?::\d+)?[.:]*$/, ''));
  const isPath = (word: string): boolean =>
    /^[\p{L}\p{N}_.@/-]+$/u.test(word) && /\w\w\.[a-z]\w{0,4}$|\w\/$|\w\/.+\/\w/.test(word);
  return [...new Set(words.filter(isPath).map((path) => path.replace(/^\.\/|\/$/g, '')))];
}

function sectionOf(heading: string): Block['section'] {
  if (/^active\b/i.test(heading)) return 'active';
  if (/^resolved\b/i.test(heading)) return 'resolved';
  return /^last updated\b/i.test(heading) ? 'updated' : 'other';
}
