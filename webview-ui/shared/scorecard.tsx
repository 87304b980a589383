import type { VNode } from 'preact';
import { agentName, localDay, type Scorecard, type Tally } from '../../src/core/app';
import { post } from './host';
import './bars.css';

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
  const rate = (label: string, { chances, mistakes }: Tally): VNode => (
    <BarRow
      label={label}
      share={chances === 0 ? 0 : mistakes / chances}
      detail={
        chances === 0 ? 'no chance yet' : `${mistakes} of ${chances} (${Math.round((100 * mistakes) / chances)}%)`
      }
      onClick={() => post({ type: 'open-lesson', lessonId: card.lessonId })}
    />
  );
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
        {card.measurable && card.smallSample && <span class="badge">small sample</span>}
      </div>
      {card.measurable && (
        <div class="bars short">
          {rate('Before', card.before)}
          {rate('Since', card.after)}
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

export function BarRow(props: { label: VNode | string; share: number; detail: string; onClick(): void }): VNode {
  return (
    <button class="bar" onClick={props.onClick}>
      <span class="label">{props.label}</span>
      <span class="track">
        <span class="fill" style={{ width: `${100 * props.share}%` }} />
      </span>
      <span class="muted">{props.detail}</span>
    </button>
  );
}
