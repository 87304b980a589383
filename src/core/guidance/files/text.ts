import { ForgeError, decoderFor } from '../../base';

export function normaliseText(text: string): string {
  return text.replace(/^\ufeff+/, '').replace(/(?<!\r)\r+\n/g, '\n');
}

/** With its byte order mark. Bytes that are not valid text could not be written back as they are. */
export function asSaved(bytes: Buffer, path: string): string {
  try {
    return decoderFor(bytes, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    const cause = new Error('it is not valid UTF-8 text. Save it as UTF-8');
    throw new ForgeError('target_unreadable', `${path} is not valid UTF-8 text. Save it as UTF-8.`, { cause });
  }
}

export function linesOf(text: string | null): string[] {
  return text ? text.replace(/\n$/, '').split('\n') : [];
}

/** Joins lines, with a final newline unless `model` has text and lacks one. */
export function joinLike(lines: string[], model: string | null): string {
  const open = Boolean(model) && !model?.endsWith('\n') && lines.at(-1) !== '';
  return lines.join('\n') + (open || lines.length === 0 ? '' : '\n');
}
