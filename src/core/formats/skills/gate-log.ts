import { posix } from 'node:path';
import { createHash } from 'node:crypto';
import * as z from 'zod';
import { targetOf, type Proposal } from '../../proposals';
import type { Store } from '../../store';
import { trimLog } from '../logs';

const FIRINGS = 'meta/gate-firings.jsonl';
const REJECTED = 'meta/skill-rejected-edits.jsonl';
export const MAX_VERDICTS = 1000;
const GATE_ID = 'eval-harness-forge-accept';

const Figures = z.object({
  policy: z.string(),
  epsilon: z.number(),
  old_judgments: z.unknown(),
  new_judgments: z.unknown(),
  verdict: z.looseObject({ passed: z.boolean() }),
});

/** Records a verdict that differs from the proposal's last one, in the logs that other skill tools read. */
export function logQualityVerdict(store: Store, now: string, proposal: Proposal, earlier: Proposal | undefined): void {
  const figuresOf = (of?: Proposal): unknown => of?.gates.find((result) => result.gate === 'quality')?.figures;
  const figures = Figures.safeParse(figuresOf(proposal)).data;
  if (!figures || JSON.stringify(figuresOf(proposal)) === JSON.stringify(figuresOf(earlier))) return;
  const { policy, epsilon, verdict } = figures;
  const skill = posix.basename(targetOf(proposal).path.replace(/\/SKILL\.md$/, ''), '.md');
  const common = { ts: now, gate_id: GATE_ID };
  // The format hashes JSON as Python writes it: sorted, spaced, and with 0.0 for zero.
  const payload = `{"epsilon": ${epsilon || '0.0'}, "policy": "${policy}", "skill": ${JSON.stringify(skill)}}`;
  store.appendLines(FIRINGS, [
    {
      schema_version: 1,
      ...common,
      decision: verdict.passed ? 'pass' : 'block',
      agent: proposal.author,
      session_id: proposal.sprintId,
      caller: `proposal:${proposal.id}`,
      extra: verdict,
      payload_hash: createHash('sha1').update(payload).digest('hex').slice(0, 12),
    },
  ]);
  if (!verdict.passed) store.appendLines(REJECTED, [{ ...common, skill, ...figures }]);

  const old = trimLog(store, FIRINGS, MAX_VERDICTS, ({ caller }) => String(caller).startsWith('proposal:p-'));
  // A rejected edit does not say who logged it, and is known by the time of its verdict.
  const times = new Set(old.map(({ ts }) => ts));
  if (times.size > 0) trimLog(store, REJECTED, 0, ({ ts }) => times.has(ts));
}
