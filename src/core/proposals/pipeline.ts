import { distinct, shortHash } from '../base';
import { weakensSafety } from '../calls';
import { normalisePath, normaliseText } from '../guidance';
import { changedLines, diffBodyOf } from './diffs';
import { dropped, effectOf, isEdited, isPersonal, isQuestion, targetOf } from './facts';
import { hasNewEvidence, sharesTopic } from './gates/repeats';
import { runGates, type GateContext } from './gates/run';
import type { Inputs } from './inputs';
import type { Proposal, ProposalDraft } from './proposal';

/** A proposal that gathers evidence for months keeps only this many excerpts, the newest draft's first. */
const MAX_EXCERPTS = 20;

/**
 * What becomes of a draft: a pending or dropped proposal, or the applied or rejected one that already settled its
 * topic. `isTaken` knows the ids of records that cannot be read, too.
 */
export function admit(
  draft: ProposalDraft,
  context: GateContext & Pick<Inputs, 'now'>,
  isTaken: (id: string) => boolean,
): Proposal {
  const related = context.proposals.filter((other) => sharesTopic(draft, other) || isDuplicate(draft, other));
  const open =
    related.find((other) => other.status === 'pending') ?? related.find((other) => other.status === 'dropped');
  const mayRepeat = draft.author === 'person' || draft.category === 'connection';
  if (!mayRepeat && !(open?.status === 'pending' && isPersonal(open))) {
    const settled = related.find(
      (other) => other.status === 'applied' || (other.status === 'rejected' && !hasNewEvidence(draft, other)),
    );
    if (settled) return settled;
  }
  const gated = runGates(open ? revised(open, draft) : created(draft, context.now, isTaken), context);
  const waiting = open?.gates.find((result) => result.gate === 'batch' && result.outcome === 'failed');
  if (!waiting?.code || gated.status === 'dropped' || draft.author !== 'forge') return gated;
  return dropped(gated, 'batch', waiting.code, waiting.detail);
}

function isDuplicate(draft: ProposalDraft, other: Proposal): boolean {
  if (isQuestion(draft)) return false;
  if (draft.rule && other.rule)
    return draft.rule.text === other.rule.text && draft.rule.replaces === other.rule.replaces;
  return (
    effectOf(draft) === effectOf(other) &&
    targetOf(draft).path === targetOf(other).path &&
    diffBodyOf(draft) === diffBodyOf(other)
  );
}

function created(draft: ProposalDraft, createdAt: string, isTaken: (id: string) => boolean): Proposal {
  let id = `p-${shortHash(draft.topic)}`;
  for (let copy = 2; isTaken(id); copy += 1) id = `p-${shortHash(draft.topic)}-${copy}`;

  return { ...draft, id, status: 'pending', reason: null, createdAt, sprintId: '', gates: [], steps: [] };
}

/** A later draft brings its evidence, and its wording too unless a person's would be lost. */
function revised(open: Proposal, draft: ProposalDraft): Proposal {
  const keepsWording =
    draft.category !== 'connection' &&
    (isPersonal(open) || !sharesTopic(draft, open)) &&
    (draft.author !== 'person' || isEdited(open));
  const { id, status, reason, createdAt, sprintId, gates, steps, admitted, postponedIn } = open;
  const standing = { id, status, reason, createdAt, sprintId, gates, steps, admitted };
  // A lesson's draft always holds all its evidence, so keeping the old would keep what was forgotten.
  const earlier = /^(?:lesson|repair)$/.test(draft.source) ? { evidence: [], frictions: [] } : open;
  return {
    ...(keepsWording ? open : { ...draft, ...standing }),
    postponedIn: draft.author === 'person' ? undefined : postponedIn,
    judged: open.judged,
    score: draft.score ?? open.score,
    evidence: distinct([...draft.evidence, ...earlier.evidence], (each) => each.ref).slice(0, MAX_EXCERPTS),
    frictions: distinct([...draft.frictions, ...earlier.frictions], (each) => each.id),
  };
}

export function normalised(draft: ProposalDraft): ProposalDraft {
  const changes = draft.changes.map((change) => ({
    ...change,
    path: normalisePath(change.path),
    before: change.before && normaliseText(change.before),
    after: change.after && normaliseText(change.after),
  }));
  return { ...draft, changes, risky: draft.risky || isRiskyAdvice({ ...draft, changes }) || undefined };
}

/** Forge's own sources know when a draft is risky. What an agent hands in must be read for it, a rule above all. */
function isRiskyAdvice({ author, category, changes }: ProposalDraft): boolean {
  if (author !== 'agent' || category === 'connection') return false;
  return changes.some((change) => weakensSafety(changedLines(change).added.join('\n')));
}
