import { posix } from 'node:path';
import { escapePattern } from '../../base';
import { leadOf } from './calls';
import type { Mention } from './mentions';

/** Puts in the new name, also as the words of a link that were the file's old one. */
export function renamedIn(line: string, { kind, name, successor }: Mention & { successor?: string }): string {
  if (!successor) return line;
  const lead = kind === 'path' ? String.raw`(?<![\w./-])` : leadOf(kind);
  const label = `(?<=\\[\`?)${escapePattern(posix.basename(name))}(?=\`?\\]\\(${escapePattern(name)}[#)])`;
  return line
    .replace(new RegExp(label, 'g'), (old) => (old.includes('.') ? posix.basename(successor) : old))
    .replace(new RegExp(String.raw`${lead}${escapePattern(name)}(?![\w/-]|[.:][a-z])`, 'g'), () => successor);
}
