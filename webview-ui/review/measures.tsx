import type { VNode } from 'preact';
import { count, describeLoss, localDay, type Backtest, type ContextCost, type GateResult } from '../../src/core/app';
import { post } from '../shared/host';
import { Prose } from '../shared/parts';

const GATE_NAMES: Record<GateResult['gate'], string> = {
  input: 'Target',
  repeat: 'Repeats',
  evidence: 'Evidence',
  wording: 'Wording',
  compression: 'Compression',
  judge: 'Judge',
  quality: 'Quality',
  batch: 'Batch',
  source: 'Source',
};
const OUTCOMES = { passed: '✓ Passed', failed: '✕ Dropped', advice: '! Advice' };

export function BacktestCard({ backtest }: { backtest: Backtest | undefined }): VNode {
  if (!backtest) {
    return (
      <section class="card" aria-label="Backtest">
        <h3>Backtest</h3>
        <p class="muted">No recorded conversation shows what this is about, so there is nothing to test it against.</p>
      </section>
    );
  }
  const { conversations, of, lost, marks } = backtest;
  return (
    <section class="card" aria-label="Backtest">
      <h3>Backtest</h3>
      <p>
        Would have applied in <strong class="figure">{conversations}</strong> of {count(of, 'past conversation')}
      </p>
      <div class="strip">
        {marks.map(({ ref, at, share }) =>
          ref ? (
            <button
              type="button"
              tabIndex={-1}
              class={share < 0.5 ? 'faint' : undefined}
              title={`Open the conversation of ${localDay(at)}`}
              onClick={() => post({ type: 'open-evidence', ref })}
            />
          ) : (
            <span />
          ),
        )}
      </div>
      <p class="muted ends">
        <span>{localDay(marks[0]?.at ?? '')}</span>
        {lost && lost.calls > 0 && <span>{describeLoss(lost)} lost there</span>}
        <span>{localDay(marks.at(-1)?.at ?? '')}</span>
      </p>
    </section>
  );
}

export function CostCard({ cost: { now, added, budget } }: { cost: ContextCost }): VNode {
  const total = now + added;
  const width = (tokens: number): string => `${(Math.max(0, tokens) / Math.max(1, budget, total, now)) * 100}%`;
  const isOver = total > budget && added > 0;
  return (
    <section class="card" aria-label="Context cost">
      <h3>Context cost</h3>
      <p>
        {added === 0 ? 'Adds' : added > 0 ? 'Adds about' : 'Saves about'}{' '}
        <strong class="figure">{Math.abs(added)}</strong> {Math.abs(added) === 1 ? 'token' : 'tokens'}{' '}
        {added < 0 ? 'in' : 'to'} every conversation
      </p>
      <div class="meter" aria-hidden="true">
        <span style={{ width: width(Math.min(now, total)) }} />
        {added > 0 && <span class={isOver ? 'more over' : 'more'} style={{ width: width(added) }} />}
      </div>
      <p class={isOver ? 'over' : 'muted'}>
        Agents would always load {count(total, 'token')}
        {isOver ? ', which is over the budget of ' : '. The budget is '}
        {count(budget, 'token')}.{isOver && ' Forge: Audit Instructions finds what could move out.'}
      </p>
    </section>
  );
}

export function GateTrace({ gates }: { gates: GateResult[] }): VNode {
  return (
    <table class="gates" aria-label="Gates">
      <tbody>
        {gates.map(({ gate, outcome, detail, scores, code }) => (
          <tr>
            <th scope="row">{GATE_NAMES[gate]}</th>
            <td class={outcome}>{OUTCOMES[outcome]}</td>
            <td>
              <Prose text={detail} /> {outcome === 'failed' && <code>{code}</code>}
              {scores?.map(({ name, value, of, note }) => (
                <div class="score">
                  <span>{name}</span>
                  <span class="meter" aria-hidden="true">
                    <span style={{ width: `${(value / of) * 100}%` }} />
                  </span>
                  <span>
                    {value}/{of}
                  </span>
                  <span class="muted">
                    <Prose text={note} />
                  </span>
                </div>
              ))}
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function Notices({ texts, level = '' }: { texts: string[]; level?: '' | 'warning' | 'error' }): VNode {
  return (
    <>
      {texts.map((text) => (
        <p class={`notice ${level}`}>
          <Prose text={text} />
        </p>
      ))}
    </>
  );
}
