import { posix } from 'node:path';
import type { Paragraph } from 'mdast';
import { endOf, firstLine, lineAt, linesIn, nodesIn, outlineOf, sentencesIn, startOf } from '../../base';
import type { RunnerName } from '../../observe';
import { linesOf } from '../files/text';
import { codeIn } from '../instructions/passages';
import { RUNNER, tasksCalledIn } from './calls';

/** Something that a guidance file expects the project to have. */
export interface Mention {
  kind: 'path' | RunnerName;
  /** As the file spells it. */
  name: string;
  /** Zero-based. */
  line: number;
}

const INTERPRETER = /^(?:(?:ba|z)?sh|node|tsx|python3?|ruby)$/;
const PATH = /^(?:\{\{KB_PATH\}\}\/|\.\/)?[\w.][\p{L}\w.@-]*(?:\/[\p{L}\w.@-]+)*\/?$/u;
/** A line that tells of what was removed is right to name it. */
const PAST =
  /\b(?:removed|deleted|renamed|no longer|formerly|previously|used to|deprecated|replaced|legacy|retired|obsolete|historical\w*|(?:commit|tag|version|release) that)\b/i;

/** The paths, scripts and commands in a file's code spans, code blocks and links. */
export function mentionsIn(text: string): Mention[] {
  const nodes = nodesIn(outlineOf(text).blocks);
  const inCode = linesIn(nodes.filter(({ type }) => type === 'code'));
  const inComments = linesIn(nodes.filter((node) => node.type === 'html' && /^\s*<!--/.test(node.value)));
  const ofThePast = new Set(nodes.flatMap((node) => (node.type === 'paragraph' ? pastLines(text, node) : [])));
  return linesOf(text).flatMap((content, line) => {
    if (ofThePast.has(line) || inComments.has(line)) return [];
    return mentionsOn(content, line, inCode.has(line) ? [content] : codeIn(content));
  });
}

/** All that {@link mentionsIn} would find and more, without the cost of parsing. */
export function possibleMentionsIn(text: string): Mention[] {
  const lines = linesOf(text);
  const firstFence = lines.findIndex((content) => /```|~~~/.test(content));
  return lines.flatMap((content, line) => {
    const mayBeCode = (firstFence >= 0 && line >= firstFence) || / {4}|\t/.test(content);
    return mentionsOn(content, line, [...codeIn(content), ...(mayBeCode ? [content] : [])]);
  });
}

/** What a code span or a link's destination names, when it is that path or one call of that command and no more. */
export function soleMention(code: string): Omit<Mention, 'line'> | undefined {
  const [mention, ...others] = namesIn([code]);
  if (!mention || others.length > 0 || /[;&|<>]/.test(code)) return undefined;
  const [program = ''] = code.trim().split(/\s+/);
  return (mention.kind === 'path' ? runsFile(code, mention.name) : RUNNER.test(program)) ? mention : undefined;
}

/** Whether the code is that path, or runs the file. */
export function runsFile(code: string, path: string): boolean {
  const [program = '', argument = ''] = code.trim().split(/\s+/);
  return [program, ...(INTERPRETER.test(program) ? [argument] : [])].map(withoutLine).includes(path);
}

function mentionsOn(content: string, line: number, code: string[]): Mention[] {
  if (PAST.test(content)) return [];
  const links = content.match(/(?<=\]\()[^()\s#]+|\{\{KB_PATH\}\}\/[\w./-]*\w/g) ?? [];
  const imports = content.replace(/`[^`]*`/g, '').match(/(?<=(?:^|\s)@)[\w./-]+\.md\b/g) ?? [];
  return namesIn(code, [...links, ...imports]).map((name) => ({ ...name, line }));
}

function namesIn(code: string[], links: string[] = []): Omit<Mention, 'line'>[] {
  const paths = [...code.flatMap((each) => each.split(/[\s"'=,()]+/)), ...links].map(withoutLine).filter(isPath);
  return [...paths.map((name) => ({ kind: 'path' as const, name })), ...code.flatMap(tasksCalledIn)];
}

/** The lines of a paragraph's sentences that tell of the past, which may be wrapped away from the name. */
function pastLines(text: string, paragraph: Paragraph): number[] {
  const source = text.slice(startOf(paragraph), endOf(paragraph));
  if (!PAST.test(source)) return [];
  return sentencesIn(source).flatMap(({ start, end }) => {
    const sentence = source.slice(start, end);
    const first = firstLine(paragraph) + lineAt(source, start) - 1;
    const isProse = /[.!?]\W*$/.test(sentence) && !sentence.startsWith('|');
    return isProse && PAST.test(sentence) ? sentence.split('\n').map((_, index) => first + index) : [];
  });
}

function withoutLine(word: string): string {
  return word.replace(/(?::\d+){1,2}$/, '');
}

function isPath(word: string): boolean {
  return (
    PATH.test(word) && !word.includes('..') && (word.includes('/') || /^\.[a-z]\w{0,4}$/i.test(posix.extname(word)))
  );
}
