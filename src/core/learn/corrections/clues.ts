import { clip, inlineCode, oneLine, shortHash, unique } from '../../base';
import { isFileEdit } from '../../calls';
import type { CallEvent, Conversation } from '../../observe';
import type { Friction } from '../evidence';
import { eventRef } from '../refs';
import { isCorrection } from './detect';
import { WHEN } from './languages';
import { isCraft, isRoutine, termsOf } from './subject';
import { programsOf, swapIn, turnsOf, type Turn } from './turns';
import { wishInComplaint, wishesIn, type Wish } from './wishes';

/** A wish, with the circumstances in which it was typed. */
export interface Statement extends Wish {
  eventId: string;
  at: string;
  /** The sentence, as it was typed. */
  words: string;
  /** How likely it is to be a preference. A plain instruction weighs 1. */
  weight: number;
  /** It speaks of the craft, or names a program or skill that the agent then used. */
  method: boolean;
  corrects: boolean;
  /** It came before the agent had done anything. */
  opening: boolean;
  /** The same for the prompts that one script or hook could have sent. Absent from a person's short reaction to the agent. */
  template?: string;
  /** What the next sentence said to do, when this one only said what not to. */
  alternative?: string;
  /** The command that the person refused with it. */
  refused?: string;
  /** The files that it names, or their folders, of those that the agent had just changed. */
  paths: string[];
}

export interface CorrectionClues {
  frictions: Friction[];
  statements: Statement[];
}

const EXCERPT_CHARACTERS = 300;
const MAX_PATHS = 5;
/** A longer prompt is a task's specification, whose "always" and "never" are about that task. */
export const LONGEST_REMARK = 12;
/** Of a specification, this many sentences at each end are read. */
const ENDS = 3;
/** The weightiest wishes that are kept of a conversation, so that its cached clues stay small. */
const MOST_STATEMENTS = 100;
const FIRST_CALLS = 5;
/** Nobody types a longer prompt twice. Those that begin alike for `TEMPLATE_START` characters are from a template. */
const LONGEST_RETYPED = 700;
const TEMPLATE_START = 100;
/** Nor does anybody object twice in the very same words, when they are more than this. */
const LONGEST_RETYPED_REBUKE = 12;
const FORM_WEIGHTS = { instruction: 1, request: 0.7, question: 0.5, remark: 0.5 };

/** A conversation's corrections and refused calls, and the wishes in it that may deserve to last. */
export function findCorrections(conversation: Pick<Conversation, 'id' | 'events'>): CorrectionClues {
  const clues: CorrectionClues = { frictions: [], statements: [] };
  const explained = new Set<CallEvent>();
  const turns = turnsOf(conversation);
  // Nobody can be seen to have reacted to any work.
  const unwatched = turns.every(({ calls }) => calls.length === 0);
  for (const turn of turns) {
    const corrects = isCorrection(turn);
    if (corrects) clues.frictions.push(correctionFriction(conversation.id, turn));
    if (corrects && turn.refused) explained.add(turn.refused);
    clues.statements.push(...statementsIn(turn, corrects, unwatched));
  }
  for (const event of conversation.events) {
    if (event.type === 'call' && event.status === 'rejected' && !explained.has(event))
      clues.frictions.push(refusalFriction(conversation.id, event));
  }
  const heaviest = new Set(
    clues.statements.toSorted((left, right) => right.weight - left.weight).slice(0, MOST_STATEMENTS),
  );
  return { ...clues, statements: clues.statements.filter((each) => heaviest.has(each)) };
}

function correctionFriction(conversationId: string, turn: Turn): Friction {
  const { prompt, sentences, refused } = turn;
  const said = `"${clip(oneLine(sentences.join(' ') || prompt.text), 160)}"`;
  return {
    id: `correction-${shortHash(prompt.id)}`,
    kind: refused ? 'rejection' : 'correction',
    ref: eventRef(conversationId, prompt.id),
    timestamp: prompt.at,
    excerpt: clip(prompt.text.trim(), EXCERPT_CHARACTERS),
    label: 'Corrected',
    summary: refused ? `The user refused ${describeCall(refused)}: ${said}` : `The user corrected the agent: ${said}`,
    count: 1,
    paths: changedPaths(turn).slice(-MAX_PATHS),
  };
}

function refusalFriction(conversationId: string, call: CallEvent): Friction {
  return {
    id: `rejection-${shortHash(call.id)}`,
    kind: 'rejection',
    ref: eventRef(conversationId, call.id),
    timestamp: call.at,
    excerpt: clip(`${call.tool} ${call.input}`.trim(), EXCERPT_CHARACTERS),
    label: 'Refused',
    summary: `The user refused ${describeCall(call)}`,
    count: 1,
    paths: call.paths.slice(0, MAX_PATHS),
  };
}

function statementsIn(turn: Turn, corrects: boolean, unwatched: boolean): Statement[] {
  const { prompt, sentences, refused, following } = turn;
  if (prompt.via === 'command' || /^You are (?:an?|the) /.test(prompt.text)) return [];
  const isSpecification = sentences.length > LONGEST_REMARK;
  const read = isSpecification ? [...sentences.slice(0, ENDS), ...sentences.slice(-ENDS)] : sentences;
  const wishes = read
    .flatMap((words) =>
      [(turn.calls.length > 0 && wishInComplaint(words)) || wishesIn(words)].flat().map((wish) => ({ ...wish, words })),
    )
    .slice(0, LONGEST_REMARK);
  const swappedTo = swapIn(turn)?.to;
  const used = new Set(termsOf(meansOf(following).join(', ')));
  const isLong = prompt.text.length > LONGEST_RETYPED;
  const form = prompt.text.slice(0, isLong ? TEMPLATE_START : undefined).replace(/\S*[\d/]\S*/g, '');
  const isScolding = corrects && form.split(' ').length > LONGEST_RETYPED_REBUKE;
  const statements: Statement[] = [];
  for (const [index, wish] of wishes.entries()) {
    const { terms, words } = wish;
    const pointed = wish.pointed || (swappedTo !== undefined && wish.rule.toLowerCase().includes(swappedTo));
    const standing = wish.standing && !isSpecification;
    const isAlternative = statements.at(-1)?.alternative === wish.rule;
    if (isAlternative || (terms.every(isRoutine) && !standing && !pointed)) continue;
    const next = corrects && wish.form === 'instruction' && forbids(wish) ? wishes[index + 1] : undefined;
    const method = terms.some((term) => isCraft(term) || used.has(term));
    // A correction of several sentences is about one of them.
    const signs =
      1 + 2 * Number(standing) + Number(pointed || WHEN.test(wish.rule)) + Number(corrects) / Math.sqrt(wishes.length);
    statements.push({
      ...wish,
      standing,
      pointed,
      eventId: prompt.id,
      at: prompt.at,
      weight: FORM_WEIGHTS[wish.form] * signs * (method ? 1.5 : 1) * (isSpecification ? 0.5 : 1),
      method,
      corrects,
      opening: !turn.underWay,
      template: isLong || unwatched || isScolding ? shortHash(form) : undefined,
      alternative: next?.form === 'instruction' && !next.standing && !forbids(next) ? next.rule : undefined,
      refused: refused?.action === 'shell' ? clip(oneLine(refused.input), EXCERPT_CHARACTERS) : undefined,
      paths: namedPaths(words, changedPaths(turn)),
    });
  }
  return statements;
}

/** The programs, skills and subagents that the agent turned to first. */
function meansOf(calls: readonly CallEvent[]): string[] {
  const first = calls.slice(0, FIRST_CALLS);
  const others = first.filter(({ action }) => action === 'skill' || action === 'agent');
  return [
    ...programsOf(first).map(({ name }) => name),
    ...others.map(({ action, input, args }) => (action === 'skill' ? input : Object.values(args ?? {}).join(' '))),
  ];
}

function forbids({ terms }: Pick<Statement, 'terms'>): boolean {
  return terms.every((term) => term.startsWith('-'));
}

function namedPaths(words: string, changed: readonly string[]): string[] {
  const names = words.match(/[\w.-]+[./][\w./-]*\w/g) ?? [];
  const meant = (name: string, path: string): string[] =>
    path.startsWith(`${name}/`) ? [name] : `/${path}`.endsWith(`/${name}`) ? [path] : [];
  return unique(names.flatMap((name) => changed.flatMap((path) => meant(name, path)))).slice(0, MAX_PATHS);
}

function changedPaths({ calls }: Turn): string[] {
  const changes = calls.filter((call) => call.status === 'ok' && isFileEdit(call));
  return unique(changes.flatMap(({ paths }) => paths)).filter((path) => !/^(?:[/~]|[A-Za-z]:)/.test(path));
}

function describeCall({ action, tool, input, paths: [path] }: CallEvent): string {
  if (action === 'shell') return inlineCode(clip(oneLine(input), 80));
  if (isFileEdit({ action }) && path) return `a change to ${inlineCode(path)}`;
  return `a call of ${inlineCode(tool)}`;
}
