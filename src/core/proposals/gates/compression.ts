import { count } from '../../base';
import { frictionIdsOf, targetOf } from '../facts';
import type { GateResult, ProposalDraft } from '../proposal';

const GROWTH_PERCENT = 20;
const MIN_FRICTIONS = 3;

/** Keeps a skill from swelling on thin evidence: growth of over a fifth needs three frictions. */
export function compressionGate(draft: ProposalDraft): GateResult {
  const { before, after } = targetOf(draft);
  const currentBytes = Buffer.byteLength(before ?? '');
  const newBytes = Buffer.byteLength(after ?? '');
  const growth = newBytes - currentBytes;
  const support = frictionIdsOf(draft).length;
  // Whole numbers, because a ratio of exactly a fifth must not round to just above it.
  const large = growth * 100 > currentBytes * GROWTH_PERCENT;
  const admit = !large || support >= MIN_FRICTIONS;
  const growthRatio = growth === 0 ? 0 : growth / currentBytes;
  const percent = Number.isFinite(growthRatio) ? ` (${growth > 0 ? '+' : ''}${(growthRatio * 100).toFixed(1)}%)` : '';
  const size = `The file goes from ${count(currentBytes, 'byte')} to ${count(newBytes, 'byte')}${percent}.`;
  const demand = ` Growth over ${GROWTH_PERCENT}% needs ${MIN_FRICTIONS} frictions, and it cites ${support}.`;
  return {
    gate: 'compression',
    outcome: admit ? 'passed' : 'failed',
    code: admit ? undefined : 'compression_gate_growth_unsupported',
    detail: size + (large ? demand : ''),
    figures: {
      admit,
      growthRatio: Number.isFinite(growthRatio) ? growthRatio : null,
      currentBytes,
      newBytes,
      supportingFrictionCount: support,
      threshold: GROWTH_PERCENT / 100,
      minSupportingFrictions: MIN_FRICTIONS,
    },
  };
}
