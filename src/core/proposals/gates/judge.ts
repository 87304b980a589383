import * as z from 'zod';
import type { Form } from '../../analyst';
import { shortHash, sum } from '../../base';
import { STOCK_EXCEPTION, readProtocol } from '../../guidance';
import { diffBodyOf } from '../diffs';
import { frictionIdsOf, recurrenceOf, targetOf } from '../facts';
import type { GateResult, Proposal, ProposalDraft } from '../proposal';

const PASS_MARK = 3;
const MAX_BODY_BYTES = 2048;

const Score = z.number().min(0).max(5);
export const Axes = z.object({
  specificity: Score,
  when_not_to_use: Score,
  no_trajectory_copy_paste: Score,
  body_under_2kb: Score,
  cites_friction: Score,
});
type Axes = z.infer<typeof Axes>;

const RUBRIC: Record<keyof Axes, { name: string; asks: string }> = {
  specificity: { name: 'Specific', asks: 'names a concrete target and job, gives a real reason, and recurs' },
  when_not_to_use: { name: 'Has limits', asks: 'leaves the skill with a "When NOT to use" of its own' },
  no_trajectory_copy_paste: {
    name: 'No pasted log',
    asks: 'holds no long run of pasted output, and is more than a list of commands',
  },
  body_under_2kb: { name: 'Short', asks: 'is at most 2,048 bytes long' },
  cites_friction: { name: 'Cites friction', asks: 'cites observed friction, the more the better' },
};

/** Scores five axes from 0 to 5 and keeps a mean of 3.0 or more. The analyst's scores stand while the text does. */
export function judgeGate(proposal: ProposalDraft & Pick<Proposal, 'judged'>): GateResult {
  const byAnalyst =
    proposal.judged?.hash === judgedHash(proposal) ? Axes.safeParse(proposal.judged.axes).data : undefined;
  const axes = byAnalyst ?? scoreByRules(proposal);
  const average = Math.round(sum(Object.values(axes)) * 2) / 10;
  const keep = average >= PASS_MARK;
  return {
    gate: 'judge',
    outcome: keep ? 'passed' : 'failed',
    code: keep ? undefined : 'judge_score_below_threshold',
    detail: `${byAnalyst ? 'The analyst scores' : 'The rules score'} it ${average.toFixed(1)} of 5. It needs ${PASS_MARK.toFixed(1)}.`,
    scores: Axes.keyof().options.map((axis) => ({
      name: RUBRIC[axis].name,
      value: axes[axis],
      of: 5,
      note: `whether it ${RUBRIC[axis].asks}`,
    })),
    figures: { verdict: keep ? 'keep' : 'drop', average, axes },
  };
}

/** A sheet with a missing or out-of-range score is refused as a whole, never mended. */
export const JUDGE_FORM: Form = {
  questions: [
    "Score this proposed change to a coding agent's skill on five axes, each from 0 (not at all) to 5 (fully).",
    ...Object.entries(RUBRIC).map(([axis, { asks }]) => `- ${axis}: the proposal ${asks}.`),
  ].join('\n'),
  shape: z.object({ scores: Axes }),
};

export function judgeEvidence(draft: ProposalDraft): string {
  return [
    `Target: ${targetOf(draft).path}`,
    `Reason: ${draft.rationale}`,
    `Frictions cited: ${frictionIdsOf(draft).length}, in ${recurrenceOf(draft).count} episodes`,
    `Size: ${Buffer.byteLength(diffBodyOf(draft))} bytes`,
    diffBodyOf(draft),
  ].join('\n');
}

export function describeScores(axes: Axes): string {
  return Axes.keyof()
    .options.map((axis) => `${RUBRIC[axis].name} ${axes[axis]}`)
    .join(', ');
}

export function judgedHash(draft: ProposalDraft): string {
  return shortHash(diffBodyOf(draft), String(frictionIdsOf(draft).length));
}

function scoreByRules(draft: ProposalDraft): Axes {
  const body = diffBodyOf(draft);
  const segments = targetOf(draft).path.split('/').filter(Boolean);
  const recurrence = recurrenceOf(draft);
  const cited = frictionIdsOf(draft).length;
  const citedOnce = recurrence.count > 1 && recurrence.taskIds.length >= 2 ? 3 : 1;
  const after = targetOf(draft).after ?? '';
  const { isChain, isBare } = draft.category === 'new-skill' ? readProtocol(after) : { isChain: false, isBare: false };
  const forLimits = draft.category === 'new-skill' && body.includes(STOCK_EXCEPTION) ? 1 : 5;
  return {
    specificity: isChain
      ? 0
      : (segments.length >= 3 ? 2 : 0) +
        Number(!/^(?:misc|tips|notes|general)\b/i.test(segments.at(-1) ?? 'misc')) +
        Number(draft.rationale.trim().length >= 16) +
        Number(recurrence.count > 1),
    when_not_to_use: /when\s+not\s+to\s+use/i.test(after) ? forLimits : 0,
    no_trajectory_copy_paste: Math.min(scorePasting(body), isBare ? 2 : 5),
    body_under_2kb: Buffer.byteLength(body) <= MAX_BODY_BYTES ? 5 : 0,
    cites_friction: [0, citedOnce, 4][cited] ?? 5,
  };
}

function scorePasting(body: string): number {
  const long = body.split(/\r?\n/).filter((line) => line.length >= 300);
  if (long.some((line) => /(?<!\S)\S{400}|(\s)(?<!\1\1)\1{399}/.test(line))) return 0;
  return long.length >= 3 ? 1 : 5;
}
