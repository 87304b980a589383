import type { Store } from '../../store';
import type { Lesson } from '../lesson';
import { HEADINGS, TITLE, parseBlocks, renderCutMark, renderEntry, renderOverflow, type Block } from './entries';
import type { Module } from './modules';

/** Written whenever `landmines.md` is, so it shows that the file has had all its sections. */
const PUBLISHED = 'advice/index.json';

export type Known = () => { lessons: readonly Lesson[]; modules: readonly Module[] };

/**
 * The text with a mark beneath a person's entry in which it was cut off: it ends there, mid-line, without the sections
 * that Forge wrote below. Any other text is given as it is.
 */
export function withCutMarked(store: Store, text: string, known: Known): string {
  if (text.endsWith('\n')) return text;
  const blocks = parseBlocks(text);
  const last = blocks.at(-1);
  if (last?.kind !== 'entry' || last.section !== 'active' || last.generated || last.cutOff) return text;
  const isWhole = ['resolved', 'updated'].every((wanted) => blocks.some(({ section }) => section === wanted));
  if (isWhole || !store.holdsOwn(PUBLISHED) || findRemnant(text, blocks, known)) return text;
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  return [text.trimEnd(), renderCutMark(last), ''].join(ending);
}

/**
 * The block that a truncation left of something Forge wrote. Forge ends the file with its date, so that block is the
 * last, and its text is the beginning of Forge's own. `known` is called only for a file that ends in another way.
 */
export function findRemnant(text: string, blocks: readonly Block[], known: Known): Block | undefined {
  const last = blocks.at(-1);
  if (!last || last.generated) return undefined;
  // A cut can fall inside a character, and a power cut can leave zeros after it.
  const left = last.lines.join('\n').replace(/[^!-~]+$/, '');
  const begins = (whole: string): boolean => whole !== left && whole.startsWith(left);
  const endsMidLine = !text.endsWith('\n');
  if (endsMidLine && [TITLE, ...Object.values(HEADINGS)].some(begins)) return last;
  if (last.section === 'updated') return endsMidLine && /^\d{1,4}(?:-\d{0,2}(?:-\d?)?)?$/.test(left) ? last : undefined;
  if (last.section === 'other' || !left.startsWith('-')) return undefined;

  const { lessons, modules } = known();
  const overflow = Number(/^- ([\d,]+)/.exec(left)?.[1]?.replaceAll(',', '') ?? 0);
  // A lesson may have been resolved since the file was written.
  const written = lessons.flatMap((lesson) => [lesson, { ...lesson, status: 'active' as const }]);
  const entries = [renderOverflow(overflow), ...written.map((lesson) => renderEntry(lesson, modules))];
  return entries.some((lines) => begins(lines.join('\n'))) ? last : undefined;
}
