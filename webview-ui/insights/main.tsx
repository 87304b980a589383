import type { VNode } from 'preact';
import { count } from '../../src/core/app';
import { post } from '../shared/host';
import { startPage, type PageProps } from '../shared/page';
import { LessonLink, Prose } from '../shared/parts';
import { BarRow, ScorecardView } from '../shared/scorecard';
import type { Bar, FromInsights, InsightsState } from './protocol';
import { Timeline } from './timeline';
import './insights.css';

function InsightsPage(props: PageProps<InsightsState, FromInsights>): VNode {
  const { state, send, busy } = props;
  return (
    <>
      <h1>Insights for {state.project}</h1>
      <p class="muted">
        From {count(state.conversations, 'conversation')} and the git history. Every mark opens its evidence.
      </p>

      <h2>Friction over time</h2>
      {state.periods.length > 0 ? <Timeline {...props} /> : <p class="muted">Forge has read no conversations yet.</p>}

      <h2>Costliest mistakes</h2>
      <Bars
        bars={state.costliest}
        empty="No mistake has recurred yet."
        onOpen={(lessonId) => post({ type: 'open-lesson', lessonId })}
      />

      <h2>Hotspots</h2>
      <Bars
        bars={state.hotspots}
        empty="No part of the project stands out."
        onOpen={(id) => send({ type: 'hotspot', id })}
      />

      <h2>Scorecards</h2>
      <p class="muted">
        {state.scorecards.length > 0
          ? 'Of the conversations that had the chance, how many made the mistake. This is an observation, not an effect: models and tasks change too.'
          : 'Each rule that you approve gets a scorecard here.'}
      </p>
      <div class="columns">
        {state.scorecards.map((card) => (
          <section class="card">
            <h3>
              <LessonLink lessonId={card.lessonId}>
                <Prose text={card.title} />
              </LessonLink>
            </h3>
            <ScorecardView
              card={card}
              onReword={() => send({ type: 'reword', lessonId: card.lessonId })}
              onGuard={card.canGuard ? () => send({ type: 'guard', lessonId: card.lessonId }) : undefined}
            />
          </section>
        ))}
      </div>

      <h2>Replay</h2>
      <p role="status">
        {state.replay ??
          'Walk through the past conversations in order, to see how many repeats Forge would have warned of in time.'}
      </p>
      <button disabled={busy || state.conversations === 0} onClick={() => send({ type: 'replay' })}>
        Replay History
      </button>
    </>
  );
}

function Bars({ bars, empty, onOpen }: { bars: Bar[]; empty: string; onOpen(id: string): void }): VNode {
  if (bars.length === 0) return <p class="muted">{empty}</p>;
  const longest = Math.max(1, ...bars.map((bar) => bar.value));
  return (
    <div class="bars">
      {bars.map(({ id, label, value, detail }) => (
        <BarRow label={<Prose text={label} />} share={value / longest} detail={detail} onClick={() => onOpen(id)} />
      ))}
    </div>
  );
}

startPage(InsightsPage);
