import { count, jaccard, sharedCount, terms } from '../../base';
import type { InstructionFiles } from '../../guidance';
import { changedLines } from '../diffs';
import { effectOf, originsOf, targetOf } from '../facts';
import type { GateResult, Proposal, ProposalDraft } from '../proposal';
import { whereSaid } from './said';

/** Two texts that share this much of their words make the same proposal. */
const SAME_WORDS = 0.5;

/** Stops what a person has rejected before, and a rule that the instruction files already hold. */
export function repeatGate(proposal: Proposal, others: readonly Proposal[], files: InstructionFiles): GateResult {
  const rejections = others.filter((other) => other.status === 'rejected' && isSameProposal(proposal, other));
  const standing = rejections.find((rejection) => !hasNewEvidence(proposal, rejection));
  if (standing) {
    const detail = `${describeRejection(standing)} There is too little new evidence to ask again.`;
    return { gate: 'repeat', outcome: 'failed', code: 'previously_rejected', detail };
  }
  const { text, replaces } = proposal.rule ?? {};
  const said = text && !replaces && (proposal.said ?? whereSaid(text, targetOf(proposal).path, files));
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

function describeRejection({ reason }: Proposal): string {
  return `It was rejected before${reason ? `: "${reason}"` : ''}.`;
}
