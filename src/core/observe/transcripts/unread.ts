// Agents add kinds of records all the time, so an unknown one is no alarm. One that holds the conversation is.
import { count } from '../../base';
import { isFields } from './readers/reader';
import type { PassedOver, Reading } from './reading';

const TEXT_KEY = /^(?:text|content|message|prompt|body|output)$/i;
const CALL_KEY = /^(?:tool_?)?(?:call|use)_?id$|^(?:tool_?)?(?:calls|arguments)$|^cmd$/i;
const CALL_TYPE = /^(?:tool|function)[_.-]?(?:call|use|result|invocation)/i;
const PROSE = /\p{L}+,? \p{L}+,? \p{L}+/u;
const MAX_VALUES = 2000;
/** A request and its reply. One text alone may be a title or a notice. */
const FEWEST_TEXTS = 2;

/** Whether a record that no reader understands holds something that was said, and a tool call, under any usual name. */
export function signsIn(record: unknown): PassedOver {
  const signs = { texts: 0, calls: 0 };
  const queue: [string, unknown][] = [['', record]];
  for (const [key, value] of queue) {
    if (typeof value === 'string') {
      if (value !== '' && (TEXT_KEY.test(key) || PROSE.test(value.slice(0, 200)))) signs.texts = 1;
      if (key === 'type' && CALL_TYPE.test(value)) signs.calls = 1;
    }
    if (CALL_KEY.test(key) && value && !(Array.isArray(value) && value.length === 0)) signs.calls = 1;
    if (isFields(value) && typeof value.name === 'string' && isFields(value.input ?? value.args)) signs.calls = 1;
    const room = Math.max(0, MAX_VALUES - queue.length);
    if (Array.isArray(value)) for (const item of value.slice(0, room)) queue.push([key, item]);
    else if (isFields(value)) queue.push(...Object.entries(value).slice(0, room));
  }
  return signs;
}

/** Why a transcript that an agent's reader recognised is still not understood. Undefined when it is, or is just empty. */
export function whyUnread({ facts, events }: Reading, isTorn: boolean): string | undefined {
  if (events.some(({ type }) => type === 'call')) return undefined;
  const { passedOver: { texts = 0, calls = 0 } = {}, skippedLines, firstSkipped } = facts;
  const isBlank = !events.some(({ type }) => type === 'prompt' || type === 'task' || type === 'reply');
  const advice = 'The agent may have changed its format; look for an update of Forge';
  if (!isBlank) return calls > 0 ? `its tool calls could not be read. ${advice}` : undefined;
  if (calls > 0 || texts >= FEWEST_TEXTS) return `its messages could not be read. ${advice}`;
  // A last line that is still being written is read by the next scan.
  if (skippedLines <= Number(isTorn)) return undefined;
  const first = firstSkipped ? ` (line ${firstSkipped.line}: ${firstSkipped.reason})` : '';
  return `no message could be read, and ${count(skippedLines, 'record')} had to be skipped${first}`;
}
