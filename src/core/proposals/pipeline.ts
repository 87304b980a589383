import type { Analyst } from '../analyst';
import { shortHash, type Work } from '../base';
import { weakensSafety } from '../guidance';
import type { Project } from '../store';
import { currentSprintId } from './batch';
import { writeBatch } from './batch-files';
import { changedLines, diffBodyOf } from './diffs';
import { dropped, isEdited, isPersonal, isQuestion, targetOf } from './facts';
import { normaliseText } from './file-text';
import { compressionGate } from './gates/compression';
import { inputGate } from './gates/input';
import { askJudge, judgedHash } from './gates/judge';
import { logQualityVerdict } from './gates/quality';
import { hasNewEvidence, sharesTopic } from './gates/repeats';
import { isJudged, runGates, type GateContext } from './gates/run';
import { InstructionFiles } from './instruction-files';
import type { Proposal, ProposalDraft } from './proposal';
import { readProposals, recordName, saveProposal } from './records';
import { normalisePath } from './targets';

type Judged = ProposalDraft & Pick<Proposal, 'judged'>;

/** A proposal that gathers evidence for months keeps only this many excerpts, the newest draft's first. */
const MAX_EXCERPTS = 20;

/**
 * Stores drafts and runs the gates on them. Gives each draft's proposal: pending, dropped, or the applied or rejected
 * one that already settled its topic.
 */
export async function submitProposals(
  project: Project,
  drafts: ProposalDraft[],
  options: Work & { analyst?: Analyst } = {},
): Promise<Proposal[]> {
  if (drafts.length === 0) return [];
  const prepared: Judged[] = [];
  // The analyst is asked before the lock is taken, since it can take a minute.
  for (const draft of drafts.map(normalised)) {
    options.signal?.throwIfAborted();
    prepared.push(options.analyst ? await withScores(project, draft, options.analyst) : draft);
  }
  return project.store.withLock(() => {
    const known = new Map(readProposals(project).map((proposal) => [proposal.id, proposal]));
    const files = new InstructionFiles(project);
    const sprintId = currentSprintId(project);
    const results = prepared.map((draft) => {
      const result = admit(draft, { project, known: [...known.values()], files });
      const earlier = known.get(result.id);
      const proposal = saveProposal(project, earlier?.status === result.status ? result : { ...result, sprintId });
      logQualityVerdict(project, proposal, earlier);
      known.set(proposal.id, proposal);
      return proposal;
    });
    writeBatch(project, [...known.values()]);
    return results.map((proposal) => known.get(proposal.id) ?? proposal);
  });
}

function admit(draft: Judged, context: GateContext): Proposal {
  const related = context.known.filter((other) => sharesTopic(draft, other) || isDuplicate(draft, other));
  const open =
    related.find((other) => other.status === 'pending') ?? related.find((other) => other.status === 'dropped');
  const mayRepeat = draft.author === 'person' || draft.category === 'connection';
  if (!mayRepeat && !(open?.status === 'pending' && isPersonal(open))) {
    const settled = related.find(
      (other) => other.status === 'applied' || (other.status === 'rejected' && !hasNewEvidence(draft, other)),
    );
    if (settled) return settled;
  }
  const gated = runGates(open ? revised(open, draft) : created(context.project, draft), context);
  const waiting = open?.gates.find((result) => result.gate === 'batch' && result.outcome === 'failed');
  if (!waiting?.code || gated.status === 'dropped' || draft.author !== 'forge') return gated;
  return dropped(gated, 'batch', waiting.code, waiting.detail);
}

function isDuplicate(draft: ProposalDraft, other: Proposal): boolean {
  if (isQuestion(draft)) return false;
  if (draft.rule && other.rule)
    return draft.rule.text === other.rule.text && draft.rule.replaces === other.rule.replaces;
  return (
    draft.op === other.op && targetOf(draft).path === targetOf(other).path && diffBodyOf(draft) === diffBodyOf(other)
  );
}

function created(project: Project, draft: Judged): Proposal {
  let id = `p-${shortHash(draft.topic)}`;
  for (let copy = 2; project.store.exists(recordName(id)); copy += 1) id = `p-${shortHash(draft.topic)}-${copy}`;
  const createdAt = project.now().toISOString();
  return { ...draft, id, status: 'pending', reason: null, createdAt, sprintId: '', gates: [], steps: [] };
}

/** A later draft brings its evidence, and its wording too unless a person's would be lost. */
function revised(open: Proposal, draft: Judged): Proposal {
  const keepsWording =
    draft.category !== 'connection' &&
    (isPersonal(open) || !sharesTopic(draft, open)) &&
    (draft.author !== 'person' || isEdited(open));
  const { id, status, reason, createdAt, sprintId, gates, steps, admitted, postponedIn } = open;
  const standing = { id, status, reason, createdAt, sprintId, gates, steps, admitted };
  // A lesson's draft always holds all its evidence, so keeping the old would keep what was forgotten.
  const earlier = draft.source === 'lesson' ? { evidence: [], frictions: [] } : open;
  return {
    ...(keepsWording ? open : { ...draft, ...standing }),
    postponedIn: draft.author === 'person' ? undefined : postponedIn,
    judged: draft.judged ?? open.judged,
    score: draft.score ?? open.score,
    evidence: distinct([...draft.evidence, ...earlier.evidence], (each) => each.ref).slice(0, MAX_EXCERPTS),
    frictions: distinct([...draft.frictions, ...earlier.frictions], (each) => each.id),
  };
}

function distinct<T>(items: T[], keyOf: (item: T) => string): T[] {
  const seen = new Set<string>();
  return items.filter((item) => !seen.has(keyOf(item)) && seen.add(keyOf(item)));
}

function normalised(draft: ProposalDraft): ProposalDraft {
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

async function withScores(project: Project, draft: ProposalDraft, analyst: Analyst): Promise<Judged> {
  const isCompressed = draft.op !== 'update_skill' || compressionGate(draft).outcome === 'passed';
  if (!isJudged(draft) || !isCompressed || inputGate(project, draft).outcome === 'failed') return draft;
  if (readProposals(project).some((other) => other.judged?.hash === judgedHash(draft))) return draft;
  const answer = await askJudge(analyst, draft);
  return answer.ok ? { ...draft, judged: answer.value } : { ...draft, notes: [...(draft.notes ?? []), answer.note] };
}
