import type { VNode } from 'preact';
import { SMALL_SAMPLE, agentName, count, localDay, type Scorecard, type Tally } from '../../src/core/app';
import { BarCells } from './bars';

/** A rule's rates before and after its approval. A rule that keeps being broken comes with its two remedies. */
export function ScorecardView({
  card,
  onReword,
  onGuard,
}: {
  card: Scorecard;
  onReword(): void;
  onGuard?: () => void;
}): VNode {
  return (
    <>
      <div class="facts">
        <span>
          In {card.path} since {localDay(card.acceptedAt)}
        </span>
        <span>
          {card.deliveredTo.length > 0
            ? `delivered to ${card.deliveredTo.map(agentName).join(', ')}`
            : 'not delivered yet'}
        </span>
        {card.measurable && card.smallSample && (
          <span
            class="badge"
            title={`Fewer than ${SMALL_SAMPLE} conversations on one side had the chance to make the mistake.`}
          >
            small sample
          </span>
        )}
      </div>
      {card.measurable && (
        <div class="bars short">
          <Rate label="Before" tally={card.before} />
          <Rate label="Since" tally={card.after} />
        </div>
      )}
      {(!card.measurable || !['waiting', 'observed'].includes(card.verdict)) && (
        <p class={card.verdict === 'broken' ? 'notice warning' : 'muted'}>{card.summary}</p>
      )}
      {card.verdict === 'broken' && (
        <div class="actions">
          <button onClick={onReword}>Reword the Rule</button>
          {onGuard && <button onClick={onGuard}>Make It a Guard</button>}
        </div>
      )}
    </>
  );
}

function Rate({ label, tally: { chances, mistakes } }: { label: string; tally: Tally }): VNode {
  if (chances === 0)
    return (
      <div class="bar">
        <span class="label">{label}</span>
        <span class="muted">no chance yet</span>
      </div>
    );
  return (
    <div
      class="bar"
      title={`The mistake was made in ${mistakes} of ${count(chances, 'conversation')} that had the chance.`}
    >
      <BarCells
        label={label}
        share={mistakes / chances}
        detail={`${mistakes} of ${chances} (${Math.round((100 * mistakes) / chances)}%)`}
        unsure={chances < SMALL_SAMPLE}
      />
    </div>
  );
}
