import { statSync } from 'node:fs';
import { holdsRiskyCommand } from '../../calls';
import { maskSecrets, type Project } from '../../store';
import { applyDecisions } from '../decisions';
import { importedLandmines } from '../imported';
import type { Lesson } from '../lesson';
import { landmineFrom } from '../recorded';
import { LANDMINE_FILE, parseBlocks, readEntry, type Block } from './entries';
import { readModules, type Module } from './modules';
import { findRemnant, withCutMarked } from './truncation';

const ANSWER_OVERRULED = { answered: undefined, status: 'active', statusReason: undefined } as const;

/** Adds the entries that people wrote in `landmines.md`, and takes over their rewording of Forge's own. */
export function withHandwritten(project: Project, lessons: readonly Lesson[]): Lesson[] {
  const { store } = project;
  const known = (): { lessons: Lesson[]; modules: Module[] } => ({
    lessons: applyDecisions(project, lessons),
    modules: readModules(project),
  });
  const text = withCutMarked(store, store.tolerate(LANDMINE_FILE, () => store.readText(LANDMINE_FILE)) ?? '', known);
  const blocks = parseBlocks(text);
  const remnant = findRemnant(text, blocks, known);
  if (remnant) {
    blocks.pop();
    const message = 'it is cut off here, in something that Forge wrote. A scan writes that again';
    store.report({ file: store.path(LANDMINE_FILE), line: remnant.line, message });
  }
  const byId = new Map(lessons.map((lesson) => [lesson.id, lesson]));
  const isImported = importedLandmines(store);
  for (const block of blocks.filter(isHandwrittenEntry)) {
    if (block.cutOff && block.section === 'active') {
      const message = 'it was cut off in this entry, so agents are not told it. Complete the entry or delete it';
      store.report({ file: store.path(LANDMINE_FILE), line: block.line, message });
      continue;
    }
    const record = readEntry(block);
    if (record.title.trim() === '') continue;
    const at = updatedAt(blocks) ?? statSync(store.path(LANDMINE_FILE)).mtime.toISOString();
    const evidence = {
      ref: `store:${LANDMINE_FILE}:${block.line}`,
      timestamp: at,
      excerpt: maskSecrets(block.lines.join('\n')),
      label: 'Written',
    };
    const written = landmineFrom({ ...record, evidence: [evidence] }, at);
    const edited = lessons.find(({ id, aliases }) => block.lessonId && [id, ...aliases].includes(block.lessonId));
    const { title, rule, confidence } = written;
    // To reword an entry is to stand behind it, and the file then overrules what was confirmed in the editor.
    const overruled = { doubt: undefined, confirmed: undefined, ...(edited?.answered && ANSWER_OVERRULED) };
    const wording = block.section === 'active' ? { title, rule, confidence, ...overruled } : {};
    const origin = isImported(block.lines[0] ?? '')
      ? { imported: true, riskyFix: holdsRiskyCommand(written.rule) || undefined }
      : {};
    const lesson = { ...(edited ? { ...edited, ...wording } : written), ...origin };
    byId.set(lesson.id, block.section === 'resolved' ? { ...lesson, status: 'resolved' } : lesson);
  }
  return [...byId.values()];
}

export function isHandwrittenEntry(block: Block): boolean {
  return block.kind === 'entry' && !block.generated && (block.section === 'active' || block.section === 'resolved');
}

function updatedAt(blocks: Block[]): string | undefined {
  const date = blocks
    .filter(({ section }) => section === 'updated')
    .flatMap(({ lines }) => /\d{4}-\d\d-\d\d/.exec(lines[0] ?? '') ?? [])[0];
  return date && `${date}T00:00:00.000Z`;
}
