import type { VNode } from 'preact';
import { count, sum } from '../../src/core/app';
import type { PageProps } from '../shared/page';
import { EvidenceList } from '../shared/parts';
import type { FromInsights, InsightsState } from './protocol';

const KINDS = ['failure', 'repeat', 'wedge', 'correction', 'rejection', 'revert'];
const MAX_LABELS = 8;

/** Stacked columns of friction. Each is a button that opens its period's evidence below. */
export function Timeline({ state: { periods, unit, opened }, send }: PageProps<InsightsState, FromInsights>): VNode {
  const totalOf = ({ counts }: InsightsState['periods'][number]): number => sum(counts.map(([, amount]) => amount));
  const tallest = Math.max(1, ...periods.map(totalOf));
  const present = KINDS.filter((kind) => periods.some(({ counts }) => counts.some(([each]) => each === kind)));
  const name = (start: string): string => (unit === 'week' ? `Week of ${start}` : start);
  return (
    <>
      <div class="facts">
        <span>By {unit}</span>
        {present.map((kind) => (
          <span>
            <span class={`swatch ${kind}`} /> {kind}s
          </span>
        ))}
      </div>
      <div class="timeline">
        {periods.map((period, index) => {
          const total = totalOf(period);
          const parts = period.counts.map(([kind, amount]) => count(amount, kind)).join(', ') || 'no friction';
          const label = `${name(period.start)}: ${parts} in ${count(period.conversations, 'conversation')}`;
          return (
            <button
              class="column"
              title={label}
              aria-label={label}
              aria-pressed={opened?.start === period.start}
              disabled={total === 0}
              onClick={() => send({ type: 'period', start: period.start })}
            >
              <span class="total">{total || ''}</span>
              {present.toReversed().map((kind) => (
                <span
                  class={kind}
                  style={{ height: `${(130 * (period.counts.find(([each]) => each === kind)?.[1] ?? 0)) / tallest}px` }}
                />
              ))}
              <span class="date">{index % Math.ceil(periods.length / MAX_LABELS) === 0 && period.start.slice(5)}</span>
            </button>
          );
        })}
      </div>
      {opened && (
        <section class="card" aria-live="polite">
          <h3>
            {name(opened.start)}
            {opened.total > opened.evidence.length && `: the first ${opened.evidence.length} of ${opened.total}`}
          </h3>
          <EvidenceList evidence={opened.evidence} shown={3} />
        </section>
      )}
    </>
  );
}
