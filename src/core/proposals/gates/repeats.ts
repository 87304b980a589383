import {
  count,
  day,
  jaccard,
  lineAt,
  outlineOf,
  sharedCount,
  splitSpans,
  terms,
  unescapeText,
  type Enclosure,
  type Span,
} from '../../base';
import { linesOf, type InstructionFiles } from '../../guidance';
import { changedLines } from '../diffs';
import { effectOf, originsOf, targetOf } from '../facts';
import type { GateResult, Proposal, ProposalDraft } from '../proposal';

/** Two texts that share this much of their words make the same proposal. */
const SAME_WORDS = 0.5;
/** A line of a file already says a rule when it holds this much of the rule's words. */
const SAID_WORDS = 0.8;
const NEGATION = /\b(?:not|never|avoid|without|instead|rather|no)\b|n['’]t\b/i;

/** Stops what a person has rejected before, and a rule that the instruction files already hold. */
export function repeatGate(proposal: Proposal, others: readonly Proposal[], files: InstructionFiles): GateResult {
  const rejections = others.filter((other) => other.status === 'rejected' && isSameProposal(proposal, other));
  const standing = rejections.find((rejection) => !hasNewEvidence(proposal, rejection));
  if (standing) {
    const detail = `${describeRejection(standing)} There is too little new evidence to ask again.`;
    return { gate: 'repeat', outcome: 'failed', code: 'previously_rejected', detail };
  }
  const said = proposal.rule?.text && !proposal.rule.replaces && whereSaid(proposal.rule.text, files);
  if (said) return { gate: 'repeat', outcome: 'failed', code: 'already_said', detail: said };
  const [rejection] = rejections;
  const detail = rejection
    ? `${describeRejection(rejection)} It is back with ${count(newOrigins(proposal, rejection), 'new source')} of evidence.`
    : 'It repeats nothing that was rejected.';
  return { gate: 'repeat', outcome: rejection ? 'advice' : 'passed', detail };
}

/** What Forge mined must meet the evidence minimum afresh, or a daily mistake would ask again every day. */
export function hasNewEvidence(draft: ProposalDraft, rejection: Proposal): boolean {
  return newOrigins(draft, rejection) >= (draft.author === 'forge' ? 2 : 1);
}

export function sharesTopic(draft: ProposalDraft, other: ProposalDraft): boolean {
  return other.topic === draft.topic || Boolean(draft.aliases?.includes(other.topic));
}

function newOrigins(draft: ProposalDraft, rejection: Proposal): number {
  const known = new Set([...originsOf(rejection), ...rejection.frictions.map((friction) => friction.id)]);
  const frictions = draft.frictions.filter((friction) => !known.has(friction.id));
  const evidence = draft.frictions.length > 0 ? [] : draft.evidence;
  return originsOf({ ...draft, frictions, evidence }).filter((origin) => !known.has(origin)).length;
}

function isSameProposal(draft: ProposalDraft, other: Proposal): boolean {
  if (sharesTopic(draft, other)) return true;
  if (draft.category !== other.category || (effectOf(draft) === 'remove') !== (effectOf(other) === 'remove'))
    return false;
  const samePath = targetOf(draft).path === targetOf(other).path;
  if (draft.category === 'deletion') return samePath;
  // Forge words its own drafts from templates, so two of them share many words and differ by their evidence.
  const sharesEvidence = sharedCount(evidenceKeys(draft), evidenceKeys(other)) > 0;
  if (draft.author === 'forge' && other.author === 'forge' && !sharesEvidence) return false;
  if (!samePath && draft.category !== 'rule' && draft.category !== 'new-skill') return false;
  return jaccard(wordingOf(draft), wordingOf(other)) >= (sharesEvidence ? SAME_WORDS / 2 : SAME_WORDS);
}

function evidenceKeys({ frictions, evidence }: ProposalDraft): Set<string> {
  return new Set([...frictions.map((friction) => friction.id), ...evidence.map((each) => each.ref)]);
}

function wordingOf(draft: ProposalDraft): Set<string> {
  if (draft.rule) return terms(draft.rule.text ?? draft.rule.replaces ?? '');
  const { added, removed } = changedLines(targetOf(draft));
  const lines = added.length > 0 ? added : removed;
  return terms(lines.filter((line) => !/^#+ /.test(line)).join('\n'));
}

function describeRejection({ decidedAt, createdAt, reason }: Proposal): string {
  return `It was rejected on ${day(decidedAt ?? createdAt)}${reason ? `: "${reason}"` : ''}.`;
}

function whereSaid(rule: string, files: InstructionFiles): string | undefined {
  const spans = instructionOf(unescapeText(rule));
  const instruction = spans.map((span) => span.text).join('');
  const wanted = terms(instruction);
  const code = spans.filter((span) => span.code);
  const says = (line: string): boolean =>
    line.includes(rule) ||
    (wanted.size >= 2 &&
      code.every((span) => line.includes(span.text)) &&
      sharedCount(wanted, terms(line)) >= wanted.size * SAID_WORDS &&
      NEGATION.test(line) === NEGATION.test(instruction));
  const target = files.ruleFile();
  const readers = files.agents.filter((agent) => files.loads(agent, target));
  const paths = [target, ...readers.flatMap((agent) => files.loadedBy(agent))];
  for (const path of new Set(paths)) {
    const text = files.text(path) ?? '';
    const index = linesOf(text).findIndex((line, at) => says(line) && !isShown(text, at));
    if (index >= 0) return `Line ${index + 1} of \`${path}\` already says this.`;
  }
  return undefined;
}

/** A rule without the reason that follows it, which a person's own wording would not share. */
function instructionOf(rule: string): Span[] {
  const spans: Span[] = [];
  for (const span of splitSpans(rule)) {
    const end = span.code ? -1 : span.text.search(/[:;.] | \(| because /);
    spans.push(end < 0 ? span : { ...span, text: span.text.slice(0, end) });
    if (end >= 0) break;
  }
  return spans;
}

/** Whether a zero-based line is in code, a comment or an example. */
function isShown(text: string, line: number): boolean {
  const { quotedLines, examples } = outlineOf(text);
  const within = ({ start, end }: Enclosure): boolean => lineAt(text, start) <= line + 1 && line < lineAt(text, end);
  return quotedLines.has(line) || examples.some(within);
}
