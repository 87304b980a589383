// What a script printed. It chooses the form: its tools' whole results as JSON, or only parts of them as text.
import { exited, outcomeOf, unescaped, type Result } from './codex-output';
import { fieldsOf, isFields, stringOf, textOf } from './reader';

export interface Print extends Result {
  /** It is a command's result, and not just any text. */
  isResult: boolean;
}

export interface ScriptOutput {
  /** Absent when the output has no header, like a notice that a script sends while it runs. */
  stage?: 'running' | 'completed' | 'failed' | 'terminated';
  /** The id by which a running script is waited for. */
  cell?: string;
  blocks: string[];
  /** What was thrown. */
  error?: string;
}

const HEADER = /^Script (running|completed|failed|terminated)(?: with cell ID (\S+))?.*\n(?:Wall time.*\n)?Output:\n?/;
const ERROR = /(?:^|\n)Script error:\n/;
const EXIT_LABEL = /^\W{0,4}exit(?:[_ ]?code)?\W{1,3}?(?:(-?\d{1,10})|undefined|null)\W{0,4}$/i;
const PROCESS_LABEL = /^\W{0,4}session(?:[_ ]?id)?\W{1,3}?(?:(\d{1,10})|undefined|null)\W{0,4}$/i;
const RESULT_FIELD = /"(?:exit_code|session_id)":/;
/** A result that was cut in the middle no longer parses. */
const CUT_RESULT = /^[{[].{0,200}?"(exit_code|session_id)":\s*(-?\d{1,10}).{0,200}?"output":"(.*?)(?:"\}\]?)?$/;
const DEEPEST_RESULT = 4;

export function readScriptOutput(output: unknown): ScriptOutput {
  const [first = '', ...rest] = (Array.isArray(output) ? output : [output]).flatMap((block) =>
    isFields(block) && block.text === undefined ? [] : textOf(block),
  );
  const [header = '', stage, cell] = HEADER.exec(first) ?? [];
  const blocks = first === header ? rest : [first.slice(header.length), ...rest];
  const read = { stage: stage as ScriptOutput['stage'], cell, blocks };
  if (stage !== 'failed') return read;
  const [before, error] = (blocks.at(-1) ?? '').split(ERROR);
  return { ...read, blocks: [...blocks.slice(0, -1), ...(error && before ? [before] : [])], error: error ?? before };
}

/** With `labelled`, the script may have printed an exit code or a process's id on a line of its own. */
export function printsIn(blocks: string[], labelled: boolean): Print[] {
  const prints: Print[] = [];
  // A patch that applies gives an empty object.
  for (const print of blocks.flatMap((block) => (block === '{}' ? [] : printsOfBlock(block, labelled)))) {
    const last = prints.at(-1);
    if (print.output !== undefined || !last || last.isResult) prints.push(print);
    else prints[prints.length - 1] = { ...print, output: last.output };
  }
  return prints;
}

function printsOfBlock(block: string, labelled: boolean): Print[] {
  const whole = RESULT_FIELD.test(block) ? resultsIn(parsed(block)) : [];
  if (whole.length > 0) return whole;
  const worded = outcomeOf(block);
  if (worded.exitCode !== undefined || worded.process !== undefined) return [{ ...worded, isResult: true }];
  const lines = block.split('\n');
  const byLine = lines.flatMap((line) => {
    if (!RESULT_FIELD.test(line)) return [];
    const results = resultsIn(parsed(line.slice(Math.max(0, line.search(/[{[]/)))));
    const [, name, number, output = ''] = (results.length === 0 && CUT_RESULT.exec(line)) || [];
    return name ? resultsIn({ [name]: Number(number), output: unescaped(output) }) : results;
  });
  if (byLine.length > 0) return byLine;
  const label = (pattern: RegExp): string | undefined => lines.flatMap((line) => pattern.exec(line)?.[1] ?? []).at(-1);
  const text = labelled ? lines.filter((line) => !EXIT_LABEL.test(line) && !PROCESS_LABEL.test(line)) : lines;
  if (text.length === lines.length) return [{ status: 'ok', output: block, isResult: false }];
  const output = text.length > 0 ? text.join('\n') : undefined;
  return [resultOf(label(EXIT_LABEL), label(PROCESS_LABEL), output)];
}

/** Results may be printed one by one, in a list, or inside objects that name them. */
function resultsIn(value: unknown, depth = 0): Print[] {
  if (typeof value !== 'object' || value === null || depth > DEEPEST_RESULT) return [];
  const { exit_code: code, session_id: process, output } = fieldsOf(value);
  if (typeof code === 'number' || typeof process === 'number')
    return [resultOf(typeof code === 'number' ? String(code) : undefined, String(process), stringOf(output))];
  return Object.values(value).flatMap((inner) => resultsIn(inner, depth + 1));
}

function resultOf(code: string | undefined, process: string | undefined, output: string | undefined): Print {
  if (code !== undefined) return { ...exited(Number(code), ''), output, isResult: true };
  return { status: process === undefined ? 'ok' : 'unknown', process, output, isResult: process !== undefined };
}

function parsed(text: string): unknown {
  return /^\s*[{[]/.test(text) ? fieldsOf(`{"value":${text}}`).value : undefined;
}
