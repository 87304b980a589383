import { decoderFor, tally } from '../base';
import { asSaved, linesOf, normaliseText } from '../guidance';
import { editsBetween } from './merge';

/**
 * The bytes that give a file the new text. Its encoding and byte order mark stay, each unchanged line keeps its own
 * ending, and new lines get the commonest one.
 */
export function bytesFor(text: string, current: Buffer | undefined, path: string): Buffer {
  if (!current) return Buffer.from(text);
  const raw = asSaved(current, path);
  const endings = raw.match(/(?<!\r)\r*\n/g) ?? [];
  const usual = tally(endings)[0]?.[0] ?? '\n';
  const old = linesOf(normaliseText(raw));
  let lines = old.map((line, index) => ({ line, ending: endings[index] ?? usual }));
  for (const { start, end, added } of editsBetween(old, linesOf(text)).reverse()) {
    lines = [...lines.slice(0, start), ...added.map((line) => ({ line, ending: usual })), ...lines.slice(end)];
  }
  const isOpen = (index: number): boolean => index === lines.length - 1 && !text.endsWith('\n');
  const body = lines.map(({ line, ending }, index) => (isOpen(index) ? line : line + ending)).join('');
  const { encoding } = decoderFor(current);
  const bytes = Buffer.from((/^\ufeff*/.exec(raw)?.[0] ?? '') + body, encoding === 'utf-8' ? 'utf8' : 'utf16le');
  return encoding === 'utf-16be' ? bytes.swap16() : bytes;
}
