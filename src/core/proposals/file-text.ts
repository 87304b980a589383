import { isUtf8 } from 'node:buffer';
import { ForgeError } from '../store/errors';
import { tally } from '../text/collections';
import { editsBetween, linesOf } from './merge';

interface Encoding {
  decode(bytes: Buffer): string;
  encode(text: string, path: string): Buffer;
}

/** A file's text with LF line endings and no byte order mark. */
export function textOf(bytes: Buffer): string {
  return normaliseText(encodingOf(bytes).decode(bytes));
}

export function normaliseText(text: string): string {
  return text.replace(/^\ufeff+/, '').replace(/(?<!\r)\r+\n/g, '\n');
}

/**
 * The bytes that give a file the new text. Its encoding and byte order mark stay, each unchanged line keeps its own
 * ending, and new lines get the commonest one.
 */
export function bytesFor(text: string, current: Buffer | undefined, path: string): Buffer {
  if (!current) return Buffer.from(text);
  const encoding = encodingOf(current);
  const raw = encoding.decode(current);
  const endings = raw.match(/(?<!\r)\r*\n/g) ?? [];
  const usual = tally(endings)[0]?.[0] ?? '\n';
  const old = linesOf(normaliseText(raw));
  let lines = old.map((line, index) => ({ line, ending: endings[index] ?? usual }));
  for (const { start, end, added } of editsBetween(old, linesOf(text)).reverse()) {
    lines = [...lines.slice(0, start), ...added.map((line) => ({ line, ending: usual })), ...lines.slice(end)];
  }
  const isOpen = (index: number): boolean => index === lines.length - 1 && !text.endsWith('\n');
  const body = lines.map(({ line, ending }, index) => (isOpen(index) ? line : line + ending)).join('');
  return encoding.encode((/^\ufeff*/.exec(raw)?.[0] ?? '') + body, path);
}

function encodingOf(bytes: Buffer): Encoding {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe')
    return { decode: (all) => all.toString('utf16le'), encode: (text) => Buffer.from(text, 'utf16le') };
  if (mark === 'feff') {
    return {
      decode: (all) => Buffer.from(all).swap16().toString('utf16le'),
      encode: (text) => Buffer.from(text, 'utf16le').swap16(),
    };
  }
  if (isUtf8(bytes)) return { decode: (all) => all.toString(), encode: (text) => Buffer.from(text) };
  // Any bytes at all read as Latin-1 and are written back unchanged.
  return { decode: (all) => all.toString('latin1'), encode: encodeLatin1 };
}

function encodeLatin1(text: string, path: string): Buffer {
  const foreign = /[\u0100-\u{10ffff}]/u.exec(text)?.[0];
  if (!foreign) return Buffer.from(text, 'latin1');
  throw new ForgeError(
    'target_encoding',
    `${path} is not saved as UTF-8 and cannot hold "${foreign}". Save it as UTF-8, or edit the character out.`,
  );
}
