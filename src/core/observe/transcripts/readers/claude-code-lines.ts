// Most of a transcript's bytes are of no use to Forge: bookkeeping, reasoning, the files that were read, and a second
// copy of each result. Quotes inside JSON strings are escaped, so the patterns here match only real keys.
// A line that they do not fit is simply parsed whole.
import type { Recorder } from '../recorder';

const HEAD_BYTES = 640;
const TYPE = /"type":"([\w-]+)"/;
const UNUSED =
  /^(?:progress|system|file-history-\w+|last-prompt|(?:permission-)?mode|pr-link|api-request[\w-]*|task_reminder|edited_text_file|diagnostics|\w+_delta)$/;
const USED_NOTICE = /compact_boundary|"subtype":"api_error"/;
const PLAIN_RESULT = /"content":\[\{"tool_use_id":"([\w-]+)","type":"tool_result","content":"/;

const ANY_TYPE = Buffer.from('"type":"');
const CALL_OR_TEXT = Buffer.from('{"type":"t');
const AFTER_RESULT = Buffer.from('"}]},"uuid":"');
const COPY = Buffer.from(',"toolUseResult":{');
const AFTER_COPY = Buffer.from('},"sourceToolAssistantUUID":"');

export function shortenClaudeLine(line: Buffer, recorder: Recorder): string | null | undefined {
  const head = line.toString('latin1', 0, HEAD_BYTES);
  const type = TYPE.exec(head);
  if (!type) return undefined;
  if (type[1] === 'user') return shortenResult(line, head, recorder);
  if (UNUSED.test(type[1] ?? '')) {
    return head.lastIndexOf('"message"', type.index) < 0 && !USED_NOTICE.test(head) ? null : undefined;
  }
  // The line that follows reasoning repeats its usage.
  const thinking = head.indexOf('"content":[{"type":"thinking"');
  return thinking >= 0 && line.indexOf(CALL_OR_TEXT, thinking + 20) < 0 ? null : undefined;
}

function shortenResult(line: Buffer, head: string, recorder: Recorder): string | undefined {
  const result = PLAIN_RESULT.exec(head);
  const action = result && recorder.find(result[1] ?? '')?.action;
  let kept = '';
  let from = 0;
  if (result && (action === 'read' || action === 'search' || action === 'edit' || action === 'agent')) {
    const start = result.index + result[0].length;
    const end = line.indexOf(AFTER_RESULT, start);
    // Another block before the end could be something that a person typed.
    if (end > start + 200 && !line.subarray(start, end).includes(ANY_TYPE)) {
      kept = line.subarray(0, start).toString();
      from = end;
    }
  }
  const start = line.indexOf(COPY, from);
  const end = start < 0 ? -1 : line.lastIndexOf(AFTER_COPY);
  // The copy is the only place that keeps a person's answers apart from the questions.
  if (end <= start || /^"(?:questions|answers)"/.test(line.toString('latin1', start + COPY.length, start + 40))) {
    return kept + line.subarray(from).toString();
  }
  return kept + line.subarray(from, start).toString() + line.subarray(end + 1).toString();
}
