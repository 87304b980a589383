import { day } from '../../base';
import type { Project } from '../../store';
import { isAdvisable, isSure, readOwnLessons } from '../catalogue';
import type { Lesson } from '../lesson';
import { HEADINGS, LANDMINE_FILE, TITLE, parseBlocks, renderEntry, renderOverflow, type Block } from './entries';
import { readModules, type Module } from './modules';
import { findRemnant, withCutMarked, type Known } from './truncation';

export const LANDMINE_FILE_CAP = 100;
const RESOLVED_SHOWN = 5;
const DATE = /^\d{4}-\d\d-\d\d\s*$/;

/** Rewrites Forge's entries in `landmines.md`. A file that cannot be read is reported and left as it is. */
export function writeLandmineFile(project: Project, lessons: readonly Lesson[]): void {
  const { store } = project;
  const current = store.tolerate(LANDMINE_FILE, () => store.readText(LANDMINE_FILE) ?? '');
  if (current === undefined) return;
  const modules = readModules(project);
  const text = renderLandmineFile(withCutMarked(store, current, knowing(lessons, modules)), lessons, modules);
  store.writeIfChanged(LANDMINE_FILE, current.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text);
}

/** Writes a file that was cut short again. Call it before the lessons change, while its last entry can still be known. */
export function mendLandmineFile(project: Project): void {
  const { store } = project;
  const last = parseBlocks(store.tolerate(LANDMINE_FILE, () => store.readText(LANDMINE_FILE)) ?? '').at(-1);
  if (last?.section === 'active' || last?.section === 'resolved')
    writeLandmineFile(project, readOwnLessons(project, 'agent'));
}

/** The file without the entries that Forge wrote or imported. Null when nothing else is there but their frame. */
export function withoutOwnEntries(
  project: Project,
  current: string,
  isImported: (line: string) => boolean,
): string | null {
  const [lessons, modules] = [readOwnLessons(project, 'agent'), readModules(project)];
  const text = withCutMarked(project.store, current, knowing(lessons, modules));
  const lines = peoplesBlocks(text, lessons, modules)
    .filter((block) => block.kind !== 'entry' || !block.lines.every(isImported))
    .flatMap((block) => block.lines);
  const frame = ['', TITLE, ...Object.values(HEADINGS)];
  if (lines.every((line) => frame.includes(line.trim()) || DATE.test(line) || isImported(line))) return null;
  if (lines.length === text.trimEnd().split(/\r\n?|\n/).length) return text;
  return [...lines, ''].join(text.includes('\r\n') ? '\r\n' : '\n');
}

/** The lines left under the cap for recorded dead ends. Mined entries do not count, since they give way. */
export function landmineFileRoom(project: Project): number {
  const recorded = readOwnLessons(project, 'agent').filter((lesson) => lesson.source === 'manual');
  const text = renderLandmineFile(project.store.readText(LANDMINE_FILE) ?? '', recorded, [], Infinity);
  return Math.max(0, LANDMINE_FILE_CAP - text.trimEnd().split('\n').length);
}

/** Everything that a person wrote stays where it is, even past the cap. Forge's best entries fill the room that is left. */
export function renderLandmineFile(
  current: string,
  lessons: readonly Lesson[],
  modules: readonly Module[],
  cap = LANDMINE_FILE_CAP,
): string {
  const kept = withHeadings(peoplesBlocks(current, lessons, modules));
  const edited = new Set(kept.map((block) => block.lessonId));
  const landmines = lessons.filter(
    (lesson) =>
      lesson.kind === 'landmine' && !isFromFile(lesson) && ![lesson.id, ...lesson.aliases].some((id) => edited.has(id)),
  );
  const advisable = landmines.filter(isAdvisable);
  const active = [...advisable.filter(isRecorded), ...advisable.filter((lesson) => !isRecorded(lesson))];
  const resolved = landmines
    .filter((lesson) => lesson.status === 'resolved' && isSure(lesson))
    .slice(0, RESOLVED_SHOWN);
  const newest = landmines.reduce((latest, { lastSeen }) => (lastSeen > latest ? lastSeen : latest), '');

  let room = cap - layOut(kept, { active: [], resolved: [] }, day(newest)).length;
  const take = (entries: Lesson[], reserve: number): string[][] => {
    const taken: string[][] = [];
    for (const lesson of entries) {
      const lines = renderEntry(lesson, modules);
      if (lines.length > room - (taken.length + 1 < entries.length ? reserve : 0)) break;
      room -= lines.length;
      taken.push(lines);
    }
    return taken;
  };
  const shown = take(active, 1);
  const cut = active.length - shown.length;
  if (cut > 0 && room > 0) {
    shown.push(renderOverflow(cut));
    room = 0;
  }
  return `${layOut(kept, { active: shown.flat(), resolved: take(resolved, 0).flat() }, day(newest)).join('\n')}\n`;
}

function peoplesBlocks(text: string, lessons: readonly Lesson[], modules: readonly Module[]): Block[] {
  const blocks = parseBlocks(text);
  const remnant = findRemnant(text, blocks, knowing(lessons, modules));
  return blocks.filter((block) => !block.generated && block !== remnant);
}

/** A lesson that was read from this file would match the person's own entry. */
function knowing(lessons: readonly Lesson[], modules: readonly Module[]): Known {
  return () => ({ lessons: lessons.filter((each) => !isFromFile(each)), modules });
}

function isFromFile(lesson: Lesson): boolean {
  return lesson.evidence[0]?.ref.startsWith(`store:${LANDMINE_FILE}`) ?? false;
}

function isRecorded(lesson: Lesson): boolean {
  return lesson.source === 'manual';
}

function withHeadings(blocks: Block[]): Block[] {
  const line = (text: string, section: Block['section'], kind: Block['kind']): Block => ({
    lines: [text],
    line: 0,
    section,
    kind,
    generated: false,
  });
  const complete = blocks.length > 0 ? [...blocks] : [line(TITLE, 'other', 'text')];
  for (const section of ['active', 'resolved', 'updated'] as const) {
    if (!complete.some((block) => block.section === section))
      complete.push(line(HEADINGS[section], section, 'heading'));
  }
  return complete;
}

/** Puts Forge's entries at the end of their sections, with one blank line before each heading. */
function layOut(blocks: Block[], additions: { active: string[]; resolved: string[] }, date: string): string[] {
  const lines: string[] = [];
  const pending: Partial<Record<Block['section'], string[]>> = { ...additions, updated: date ? [date] : [] };
  blocks.forEach((block, index) => {
    const [first = ''] = block.lines;
    const isDate = block.section === 'updated' && DATE.test(first);
    if (isDate && pending.updated) pending.updated = [first > date ? first : date];
    else lines.push(...block.lines);
    const next = blocks[index + 1];
    if (next && next.kind !== 'heading') return;
    while (lines.at(-1)?.trim() === '') lines.pop();
    lines.push(...(pending[block.section] ?? []), ...(next ? [''] : []));
    pending[block.section] = undefined;
  });
  return lines;
}
