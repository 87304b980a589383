// What is said twice, in one file or in the files of one folder.
import { posix } from 'node:path';
import { count, estimateTokens, groupBy, inlineCode, oneLine, shortHash, splitSpans } from '../../base';
import { joinLike, linesOf } from '../files/text';
import { importsOf } from '../instructions/files';
import { LOADING } from '../instructions/loaded';
import { statementsOf, type Passage } from '../instructions/passages';
import type { Survey, Surveyed } from '../instructions/survey';
import { describeSpot, findingAt, spotAt, type AuditFinding } from './finding';
import { ordersIn } from './stances';
import { areApart } from './subjects';

const MAIN = /^(?:AGENTS|CLAUDE|GEMINI)\.md$/i;
const READER = /\b(?:claude(?: code)?|gemini(?: cli)?|codex|agents?)\b/g;
/** Fewer words recur by chance, or take their meaning from where they stand. */
const [SHORTEST_ORDER, SHORTEST_STATEMENT] = [4, 12];
/** What is repeated this often is part of a form that each section fills in. */
const FORMULA = 3;
/** More repeated lines than this are one finding about the whole file. */
const MOST_SINGLY = 5;

/** Each two of the main instruction files that speak of one folder. The file to keep comes first. */
export function pairsOfKin({ files }: Survey): [Surveyed, Surveyed][] {
  const folderOf = ({ path }: Surveyed): string => posix.dirname(path).replace(/^\.claude$/, '.');
  const kin = groupBy(
    files.filter(({ path }) => MAIN.test(posix.basename(path))),
    folderOf,
  );
  return [...kin.values()].flatMap((same) =>
    same.flatMap((one, index) =>
      same.slice(index + 1).map((other): [Surveyed, Surveyed] => {
        const keepsOther = imports(one, other) || (!imports(other, one) && other.text.length > one.text.length);
        return keepsOther ? [other, one] : [one, other];
      }),
    ),
  );
}

export function findDuplicates(survey: Survey): AuditFinding[] {
  return [
    ...survey.files.filter(({ isStanding }) => isStanding).flatMap(withinFile),
    ...pairsOfKin(survey).flatMap(([kept, copy]) => betweenFiles(kept, copy)),
  ];
}

/** Without the case, emphasis and punctuation of its prose. In code they all count. */
export function comparable(text: string): string {
  const spans = splitSpans(text).map((span) =>
    span.code ? span.text : span.text.toLowerCase().replace(/[*_]+|[.!;,]+(?=\s|$)/g, ''),
  );
  return oneLine(spans.join(''));
}

function withinFile(file: Surveyed): AuditFinding[] {
  return [...groupBy(tellingIn(file), ({ text }) => comparable(text)).values()].flatMap(([first, ...later]) => {
    const repeats = later.filter((passage) => first && later.length < FORMULA && !isParallel(file, first, passage));
    return first ? repeats.map((passage) => repeated(file, passage, file, first)) : [];
  });
}

function betweenFiles(kept: Surveyed, copy: Surveyed): AuditFinding[] {
  const isTwice = imports(copy, kept);
  // Each copy calls its reader by another name.
  const keyOf = ({ text }: Passage): string => (isTwice ? comparable(text) : comparable(text).replace(READER, 'agent'));
  const known = groupBy(tellingIn(kept), keyOf);
  const all = tellingIn(copy);
  const shared = all.flatMap((passage) =>
    (known.get(keyOf(passage)) ?? [])
      .filter((first) => !areApart(first, passage))
      .slice(0, 1)
      .map((first) => ({ passage, first })),
  );
  if (isTwice && shared.length <= MOST_SINGLY)
    return shared.map(({ passage, first }) => repeated(copy, passage, kept, first));
  return shared.slice(0, 1).map(({ passage, first }) => {
    const [other, name] = [spotAt(kept, first.line), inlineCode(kept.path)];
    const rest =
      shared.length > 1
        ? `, and ${count(shared.length - 1, 'more statement')} of this file ${shared.length > 2 ? 'are' : 'is'} there too`
        : '';
    const canImport = Object.values(LOADING).some(
      (each) => each.imports && each.files(() => true).includes(posix.basename(copy.path)),
    );
    const remedy = isTwice
      ? `This file imports ${name}, so agents load them twice.`
      : canImport
        ? `Copies drift apart: import it with ${inlineCode(`@${posix.relative(posix.dirname(copy.path), kept.path)}`)} instead.`
        : `Copies drift apart: keep the text here, and have ${name} import this file.`;
    return findingAt(spotAt(copy, passage.line), 'duplicate', `This repeats ${describeSpot(other)}${rest}. ${remedy}`, {
      other,
    });
  });
}

function repeated(file: Surveyed, passage: Passage, origin: Surveyed, first: Passage): AuditFinding {
  const [spot, other] = [spotAt(file, passage.line), spotAt(origin, first.line)];
  const message = `This repeats ${describeSpot(other, file.path)}${origin === file ? '' : ', which this file imports'}.`;
  const repair = {
    topic: `duplicate:${file.path}:${shortHash(passage.text, passage.headings.join())}`,
    title: `Take a repeated line out of ${inlineCode(file.path)}`,
    rationale: message.replace('This', `Line ${spot.line}`),
    changes: [{ path: file.path, before: file.text, after: without(file.text, passage) }],
  };
  const fix = passage.isTied ? {} : { repair, saves: estimateTokens(passage.text) };
  return findingAt(spot, 'duplicate', message, { other, about: passage.headings.join(), ...fix });
}

/** The statements that mean the same wherever they stand. */
function tellingIn(file: Surveyed): Passage[] {
  const orders = new Set(ordersIn(file).map(({ passage }) => passage));
  return statementsOf(file).filter((passage) => {
    const { kind, text } = passage;
    const words = text.split(' ').length;
    return (
      kind !== 'row' && !/:\W*$|^</.test(text) && words >= (orders.has(passage) ? SHORTEST_ORDER : SHORTEST_STATEMENT)
    );
  });
}

/** Procedures share steps, and sections about like things say like things, each for its own subject. */
function isParallel(file: Surveyed, first: Passage, second: Passage): boolean {
  if (areApart(first, second)) return true;
  if (first.headings.join() === second.headings.join()) return false;
  const isLed = ({ isTied, lead }: Passage): boolean => isTied || /:\W*$/.test(lead);
  return [first, second].some(isLed) || !ordersIn(file).some(({ passage }) => passage === second);
}

function imports(file: Surveyed, other: Surveyed): boolean {
  return importsOf(file.path, file.text).includes(other.path);
}

function without(text: string, { line, lastLine }: Passage): string {
  const lines = linesOf(text);
  const isApart = lines[line - 1]?.trim() === '' && (lines[lastLine + 1] ?? '').trim() === '';
  return joinLike(lines.toSpliced(line - Number(isApart), lastLine + 1 - line + Number(isApart)), text);
}
