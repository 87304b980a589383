import type { FileView } from '../../core/app';
import { styled, type Line, type Style } from '../terminal/text';

const STATES = { new: 'new file', changed: '', deleted: 'deleted, and kept in the archive' };
const SIGNS: Record<string, Style> = { '+': 'green', '-': 'red', '\\': 'dim' };

/** Every line of every file's diff. Nothing is cut, since all that is written must have been shown. */
export function diffLines(files: readonly FileView[]): Line[] {
  return files.flatMap(({ path, state, executable, linkedTo, hunks }): Line[] => {
    const facts = [STATES[state], executable && 'executable', linkedTo && `a link to ${linkedTo}`].filter(Boolean);
    return [
      '',
      styled('bold', [path, ...facts].join(' · ')),
      ...(hunks.length === 0 ? [styled('dim', 'This file has no text to show.')] : []),
      ...hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
        styled('cyan', `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`),
        ...lines.map((line) => {
          const style = SIGNS[line.charAt(0)];
          return style ? styled(style, line) : line;
        }),
      ]),
    ];
  });
}

function range(start: number, length: number): string {
  return `${length === 0 ? start - 1 : start},${length}`;
}
