import { lineText } from '../lines';

const HEAD_BYTES = 400;
const TYPE = /"type":"([\w-]+)"/;
const UNUSED =
  /^(?:progress|file-history-\w+|last-prompt|api-request[\w-]*|task_reminder|edited_text_file|diagnostics|\w+_delta)$/;
const RESULT_COPY = Buffer.from(',"toolUseResult":{');
const AFTER_RESULT_COPY = Buffer.from('},"sourceToolAssistantUUID":"');

/**
 * Most of a transcript's bytes are records that Forge has no use for, and a second copy of each tool's result.
 * Quotes inside JSON strings are escaped, so these patterns match only real keys.
 */
export function shortenClaudeLine(line: Buffer): string | null | undefined {
  const head = line.toString('latin1', 0, HEAD_BYTES);
  const type = TYPE.exec(head);
  if (type && UNUSED.test(type[1] ?? '') && !head.slice(0, type.index).includes('"message"')) return null;
  if (type?.[1] !== 'user') return undefined;
  const start = line.indexOf(RESULT_COPY);
  const end = start < 0 ? -1 : line.lastIndexOf(AFTER_RESULT_COPY);
  if (end <= start) return undefined;
  // The copy is the only place that keeps a person's answers apart from the questions.
  if (/^"(?:questions|answers)"/.test(line.toString('latin1', start + RESULT_COPY.length, start + 40)))
    return undefined;
  return lineText(line.subarray(0, start)) + lineText(line.subarray(end + 1));
}
