// What `review` prints of one proposal. The diff and the warnings come last, so that they stand beside the question.
import {
  count,
  describeKind,
  describeLoss,
  describeOrigin,
  describeProposalStanding,
  localDay,
  type Backtest,
  type ContextCost,
  type Proposal,
  type ProposalReview,
  type ProposalView,
} from '../../core/app';
import { evidenceLines } from '../terminal/evidence';
import { quotedLines, styled, type Line } from '../terminal/text';
import { diffLines } from './diff';

const EXCERPTS_SHOWN = 3;

/** `place` is such as "2 of 5". */
export function proposalLines(review: ProposalReview, view: ProposalView, place: string): Line[] {
  const { proposal, backtest, cost } = review;
  const { status, rationale } = proposal;
  const isApplied = status === 'applied';
  const measures = isApplied ? [] : [backtest && describeBacktest(backtest), cost && describeCost(cost)];
  const notices = [
    ...(status !== 'pending' || view.isPostponed ? [describeProposalStanding(proposal, view.isPostponed)] : []),
    ...[...view.warnings, ...(view.undo?.warnings ?? [])].map((text) => styled('yellow', `Warning: ${text}`)),
    ...view.obstacles.map((text) => styled('red', `Cannot be ${isApplied ? 'undone' : 'approved'}: ${text}`)),
  ];
  return [
    '',
    styled('dim', `── ${place} · ${proposal.id} ──`),
    styled('bold', proposal.title),
    styled('dim', `${describeKind(proposal)} · ${describeOrigin(review)}`),
    ...(rationale ? ['', ...quotedLines(rationale)] : []),
    ...evidenceLines(proposal.evidence, isApplied ? 0 : EXCERPTS_SHOWN),
    ...paragraph([...measures.flatMap((text) => text ?? []), ...view.notes.map((text) => `Note: ${text}`)]),
    ...(view.undo ? ['', 'Undoing it changes this:', ...diffLines(view.undo.files)] : diffLines(view.files)),
    ...(view.received === undefined ? [] : ['', 'The record said:', ...quotedLines(view.received)]),
    ...paragraph(notices),
    '',
  ];
}

/** All of the evidence, what each gate found, and what people did with it. */
export function detailLines({ evidence, gates, steps }: Proposal): Line[] {
  return [
    ...evidenceLines(evidence, evidence.length),
    '',
    styled('bold', 'Gates'),
    ...gates.flatMap(({ outcome, detail, scores = [] }) => [
      `  ${outcome.padEnd(6)}  ${detail}`,
      ...scores.map(({ name, value, of, note }) => styled('dim', `          ${name} ${value}/${of}: ${note}`)),
    ]),
    ...paragraph(
      steps.length > 0
        ? [`It was ${steps.map(({ at, action }) => `${action} on ${localDay(at)}`).join(', then ')}.`]
        : [],
    ),
    '',
  ];
}

function paragraph(lines: Line[]): Line[] {
  return lines.length > 0 ? ['', ...lines] : [];
}

function describeBacktest({ conversations, of, lost }: Backtest): string {
  const cost = lost && lost.calls > 0 ? `, which lost ${describeLoss(lost)}` : '';
  return `Backtest: it would have applied in ${conversations} of ${count(of, 'past conversation')}${cost}.`;
}

function describeCost({ now, added, budget }: ContextCost): string | undefined {
  if (added === 0) return undefined;
  const change = `${added > 0 ? 'adds' : 'saves'} about ${count(Math.abs(added), 'token')} a conversation`;
  const isOver = now + added > budget && added > 0;
  const total = `${count(now + added, 'token')}, ${isOver ? 'over' : 'against'} a budget of ${count(budget, 'token')}`;
  return `Context: it ${change}. Agents would always load ${total}.${isOver ? ' "audit" finds what could move out.' : ''}`;
}
