import * as z from 'zod';
import type { CallEvent, Conversation } from '../../observe/transcripts/conversation';
import { unique } from '../../text/collections';
import { clip, oneLine } from '../../text/format';
import { shortHash } from '../../text/hash';
import { inlineCode } from '../../text/markdown';
import { Friction } from '../evidence';
import { eventRef } from '../refs';
import { isCorrection, turnsOf, weigh, type Turn } from './detect';
import { directiveIn, directiveInComplaint } from './directive';

/** An instruction that a person gave as a correction, or said was to last. */
const Statement = z.object({
  eventId: z.string(),
  at: z.string(),
  rule: z.string(),
  terms: z.array(z.string()),
  standing: z.boolean(),
  /** What the next sentence said to do, when this one only said what not to. */
  alternative: z.string().optional(),
  /** As it was typed. */
  words: z.string(),
  /** The command that the person refused with it. */
  refused: z.string().optional(),
  /** The files that it names, or their folders, of those that the agent had just changed. */
  paths: z.array(z.string()),
});
export type Statement = z.infer<typeof Statement>;

export const CorrectionFindings = z.object({ frictions: z.array(Friction), statements: z.array(Statement) });
export type CorrectionFindings = z.infer<typeof CorrectionFindings>;

const EXCERPT_CHARACTERS = 300;
const MAX_PATHS = 5;
/** A longer prompt is a task's specification, whose "always" and "never" are about that task. */
const LONGEST_REMARK = 12;

/** A conversation's corrections and refused calls, and the instructions in it that may deserve to last. */
export function findCorrections(conversation: Pick<Conversation, 'id' | 'events'>): CorrectionFindings {
  const findings: CorrectionFindings = { frictions: [], statements: [] };
  const explained = new Set<CallEvent>();
  for (const turn of turnsOf(conversation)) {
    const corrects = isCorrection(turn);
    if (corrects) findings.frictions.push(correctionFriction(conversation.id, turn));
    if (corrects && turn.refused) explained.add(turn.refused);
    findings.statements.push(...statementsIn(turn, corrects));
  }
  for (const event of conversation.events) {
    if (event.type === 'call' && event.status === 'rejected' && !explained.has(event))
      findings.frictions.push(refusalFriction(conversation.id, event));
  }
  return findings;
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

function statementsIn(turn: Turn, corrects: boolean): Statement[] {
  const { prompt, sentences, refused } = turn;
  if (prompt.via === 'command' || sentences.length > LONGEST_REMARK) return [];
  const { refusal, halt, reminder, rejected } = weigh(turn);
  const blunt = Boolean(refusal ?? halt ?? reminder ?? rejected);
  const directives = sentences.map(
    (words) => directiveIn(words) ?? (corrects ? directiveInComplaint(words) : undefined),
  );
  const statements: Statement[] = [];
  for (let index = 0; index < sentences.length; index += 1) {
    const directive = directives[index];
    if (!directive) continue;
    const { pointed, ...instruction } = directive;
    if (!instruction.standing && !(corrects && (pointed || (blunt && index <= 1 && statements.length === 0)))) continue;
    const next = corrects && forbids(directive) ? directives[index + 1] : undefined;
    const alternative = next && !next.standing && !forbids(next) ? next.rule : undefined;
    const words = sentences.slice(index, index + (alternative ? 2 : 1)).join(' ');
    if (alternative) index += 1;
    statements.push({
      ...instruction,
      alternative,
      words,
      eventId: prompt.id,
      at: prompt.at,
      refused: refused?.action === 'shell' ? clip(oneLine(refused.input), EXCERPT_CHARACTERS) : undefined,
      paths: namedPaths(words, changedPaths(turn)),
    });
  }
  return statements;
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
  const changes = calls.filter(({ action, status }) => status === 'ok' && (action === 'edit' || action === 'write'));
  return unique(changes.flatMap(({ paths }) => paths)).filter((path) => !/^(?:[/~]|[A-Za-z]:)/.test(path));
}

function describeCall({ action, tool, input, paths: [path] }: CallEvent): string {
  if (action === 'shell') return inlineCode(clip(oneLine(input), 80));
  if ((action === 'edit' || action === 'write') && path) return `a change to ${inlineCode(path)}`;
  return `a call of ${inlineCode(tool)}`;
}
